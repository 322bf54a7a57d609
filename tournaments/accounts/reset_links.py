"""Links that reset a password. One is mailed to a confirmed address, or is made by the site's host.

Both are Django's reset tokens, and open allauth's page. A token stops working when the password or the address changes,
when the user signs in, after `PASSWORD_RESET_TIMEOUT`, or when the account's `reset_nonce` is emptied or replaced.
"""

import secrets
from datetime import timedelta
from typing import Any

from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.after_commit import queue_task
from core.errors import NotFound
from tournaments.accounts import credentials
from tournaments.models import Notice, User

#: Anyone can ask for an account's link, so only this many unused links are mailed within a link's life.
MAX_MAILED = 5
LINK_ENDED = "This link has been used, withdrawn or replaced, or is more than a day old."


class ResetTokens(PasswordResetTokenGenerator):
    def make_token(self, user: Any) -> str:
        # An existing nonce is kept, so that a stranger who asks for mail cannot end a link that is on its way.
        User.objects.filter(pk=user.pk, reset_nonce="").update(reset_nonce=secrets.token_hex(16))
        user.refresh_from_db(fields=["reset_nonce"])
        return super().make_token(user)

    def check_token(self, user: Any, token: str | None) -> bool:
        return bool(user and user.is_active and user.reset_nonce) and super().check_token(user, token)

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.reset_nonce}"


def link_life() -> timedelta:
    return timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)


def link_path(user: User, token: str) -> str:
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), token])


def make_link(user: User) -> str:
    """Return the path of a new link, which ends every earlier one."""
    end_links(user)
    return link_path(user, ResetTokens().make_token(user))


def end_links(user: User) -> None:
    User.objects.filter(pk=user.pk).update(reset_nonce="")


def mail_link(user: User, address: str, token: str) -> None:
    """Store a link as a notice, which a worker mails under `SITE_URL`. Past the limit, nothing is sent or said."""
    now = timezone.now()
    since = max(now - link_life(), user.last_login or user.date_joined)
    if user.notices.filter(kind=Notice.Kind.RESET, created_at__gte=since).count() >= MAX_MAILED:
        return
    user.notices.create(
        kind=Notice.Kind.RESET,
        key=f"reset:{secrets.token_hex(8)}",
        text=f"Follow this link within a day to choose a new password for the All Fours account “{user.username}”. "
        "If you did not ask for it, do nothing, and the password stays as it is",
        path=link_path(user, token),
        read_at=now,
        mail_to=address,
        mail_due_at=now,
    )
    queue_task("notices.mail")


def is_worth_mailing(notice: Notice) -> bool:
    """Return whether a stored link still works. It does not once its address has stopped being the account's."""
    return ResetTokens().check_token(notice.user, notice.path.rstrip("/").rpartition("/")[2])


@transaction.atomic
def redeem_link(user: User, token: str, password: str) -> None:
    """Set a new password. The token is checked again under a lock, in case two people hold the one link."""
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    if not ResetTokens().check_token(user, token):
        raise NotFound(LINK_ENDED)
    credentials.recover_account(user, password)
