"""Recovery codes. A code is shown once and stored as a hash, and it lets its holder choose a new password once."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint
from tournaments.accounts import credentials
from tournaments.models import ApiToken, User
from tournaments.models.accounts import Revocation

#: Crockford's base 32, which leaves out the letters that can be misread. Twenty of these hold 100 bits, so a code needs
#: no username beside it, and a fast hash is enough.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011")
_LENGTH, _GROUP = 20, 5
#: Someone who answers "Not now" is offered a code again after this long.
_OFFER_AGAIN = timedelta(days=30)
_NOT_VALID = "That code is not right, or it has been used or replaced. Check each character."


def code_fingerprint(user: User) -> str:
    return fingerprint(user.recovery_digest)


@transaction.atomic
def make_code(user: User, seen: str | None = None) -> str:
    """Return a new code, which ends the old one. With `seen`, reloading the page cannot end the code just shown."""
    user.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
    if seen is not None and seen != code_fingerprint(user):
        raise Conflict(
            "Your code changed after you opened this page, and cannot be shown again. If you do not have the "
            "new one, make another."
        )
    code = "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))
    user.recovery_digest, user.recovery_at = ApiToken.digest_of(code), timezone.now()
    user.save(update_fields=["recovery_digest", "recovery_at"])
    Revocation.record(Revocation.Kind.RECOVERY, user.pk)
    return "-".join(code[start : start + _GROUP] for start in range(0, _LENGTH, _GROUP))


@transaction.atomic
def redeem_code(typed: str, password: str) -> User:
    """Set the password of the account whose code was typed, and use the code up."""
    code = "".join(filter(str.isalnum, typed)).upper().translate(_MISREAD)
    if len(code) != _LENGTH:
        raise Invalid(f"A code has {_LENGTH} letters and digits, and this has {len(code)}.", "code")
    holders = User.objects.select_for_update(no_key=True).filter(is_active=True)
    if (user := holders.filter(recovery_digest=ApiToken.digest_of(code)).first()) is None:
        raise Invalid(_NOT_VALID, "code")
    credentials.recover_account(user, password)
    return user


def should_offer(user: User) -> bool:
    """Return whether a user has no way back in of their own, and has not lately put off making a code."""
    if user.recovery_digest or (settings.MAIL_IS_ON and user.email):
        return False
    return user.recovery_at is None or timezone.now() - user.recovery_at > _OFFER_AGAIN


def put_off(user: User) -> None:
    User.objects.filter(pk=user.pk, recovery_digest="").update(recovery_at=timezone.now())
