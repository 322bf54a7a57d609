"""Telling people what they need to know, in the site and by e-mail."""
