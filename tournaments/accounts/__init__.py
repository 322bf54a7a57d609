"""Accounts: signing up and in, API tokens, e-mail addresses, and who is behind a request or a socket."""
