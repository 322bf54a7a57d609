"""The keys of web push: the site's own pair (RFC 8292), and a browser's (RFC 8291).

The libraries are imported inside the functions, so that a process which never needs them does not load them.
"""

import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

#: Apple asks that a signature be kept for at least an hour, and no service accepts one that lasts over a day.
_SIGNATURE_SECONDS = 6 * 3600


def public_key() -> str:
    """Return the site's public key, in the form that a browser's `pushManager.subscribe` takes."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = _derive_key(settings.SECRET_KEY).public_key()
    return urlsafe_base64_encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def authorization(endpoint: str) -> dict[str, str]:
    """Return the header that proves to an endpoint's push service that a message comes from this site."""
    expires = (int(time.time()) // _SIGNATURE_SECONDS + 2) * _SIGNATURE_SECONDS
    contact = f"https://{urlsplit(settings.SITE_URL).hostname or 'localhost'}"
    return _sign(settings.SECRET_KEY, f"https://{urlsplit(endpoint).netloc}", contact, expires)


def are_browser_keys(p256dh: str, auth: str) -> bool:
    """Return whether a message can be encrypted with these keys: a point on the curve, and a secret of 16 bytes."""
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        point = urlsafe_base64_decode(p256dh)
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        return len(point) == 65 and len(urlsafe_base64_decode(auth)) == 16
    except ValueError:
        return False


@lru_cache(maxsize=1)
def _derive_key(secret: str) -> Any:
    """Derive the site's private key from its secret key, so that every process has it and a host sets nothing up."""
    from cryptography.hazmat.primitives.asymmetric import ec

    digest = salted_hmac("allfours.push", "", secret, algorithm="sha256").digest()
    # Dropping one bit keeps the number below the order of the curve.
    return ec.derive_private_key(int.from_bytes(digest) >> 1, ec.SECP256R1())


@lru_cache(maxsize=64)
def _sign(secret: str, audience: str, contact: str, expires: int) -> dict[str, str]:
    from py_vapid import Vapid

    # The library's own check of the contact refuses a host name that has no dot.
    signer = Vapid(_derive_key(secret), conf={"no-strict": True})
    return dict(signer.sign({"aud": audience, "sub": contact, "exp": expires}))
