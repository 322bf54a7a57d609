"""Notices, on the site and by e-mail. `finders` explains how to add one."""
