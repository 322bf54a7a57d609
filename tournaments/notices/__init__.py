"""Notices, on the site, by e-mail and by web push. `finders` explains how to add one."""
