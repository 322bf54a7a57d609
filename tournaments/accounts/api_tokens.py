"""Makes and revokes API tokens for the tokens page, which limits them. The command line uses `credentials` directly."""

from django.db import transaction
from django.db.models import Max

from core import rate_limits
from core.errors import Conflict, NotFound
from tournaments.accounts import credentials
from tournaments.models import User

MAX_TOKENS = 20
#: Each token has its own allowance of requests, and each revoked token leaves a row behind.
_NEW_TOKENS = rate_limits.RateLimit("new-tokens", 30, 3600, "You have made too many tokens in an hour.")


def newest_id(user: User) -> str:
    return str(user.tokens.aggregate(newest=Max("pk"))["newest"] or 0)


@transaction.atomic
def make_token(user: User, name: str, seen: str | None = None) -> str:
    """Return a new token. `seen` is the `newest_id` that the page had, so that reloading it makes no second token."""
    User.objects.select_for_update(no_key=True).values("pk").get(pk=user.pk)
    if seen is not None and seen != newest_id(user):
        raise Conflict(
            "Your tokens changed after you opened this page, so no new one was made. A token is shown only once. "
            "If you missed one, revoke it and make another."
        )
    if user.tokens.count() >= MAX_TOKENS:
        raise Conflict(f"An account can have {MAX_TOKENS} tokens. Revoke one first.")
    _NEW_TOKENS.spend(str(user.pk))
    return credentials.issue_token(user, name)


def revoke_token(user: User, token_id: int) -> None:
    if not credentials.delete_tokens(user, user.tokens.filter(pk=token_id)):
        raise NotFound("That token has already been revoked, or is not yours.")
