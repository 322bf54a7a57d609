"""Helpers for the tests of accounts, hosts and deletion."""

import re

from allauth.account.models import EmailAddress
from django.test import Client

from tournaments.accounts import hosts
from tournaments.models import User

OLD, NEW = "an old phrase", "a brand new phrase"


def with_password(user):
    user.set_password(OLD)
    user.save(update_fields=["password"])
    return user


def with_address(user, address="me@example.org", verified=True):
    EmailAddress.objects.create(user=user, email=address, verified=verified, primary=verified)
    if verified:
        user.email = address
        user.save(update_fields=["email"])
    return user


def new_host(name="host"):
    """Return a host who is in no club."""
    host = with_password(User.objects.create_user(name, name=name.title()))
    hosts.appoint(None, host)
    return host


def has_password(user, password):
    return User.objects.get(pk=user.pk).check_password(password)


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


def use_link(path, browser=None):
    """Open a reset link and choose the new password. Return whether that was allowed."""
    browser = browser or Client()
    opened = browser.get(path)
    return opened.status_code == 302 and browser.post(opened.url, {"password1": NEW}).status_code == 302


def use_code(code, browser=None, password=NEW):
    return (browser or Client()).post("/account/lost-password/code/", {"code": code, "password1": password})


def shown_once(response):
    """Return the secret in a page's box for copying, or None if the page has no such box."""
    found = re.search(r'data-copy="([^"]+)"', response.text)
    return found and found[1]
