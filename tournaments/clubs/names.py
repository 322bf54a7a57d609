import unicodedata

from tournaments.errors import Invalid
from tournaments.models.accounts import NAME_LENGTH


def clean_name(text: str, field: str = "name") -> str:
    """A name as it is stored: single spaces, one spelling of each accent, and nothing unprintable."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Invalid("This has a character that cannot be shown.", field)
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise Invalid("Give a name.", field)
    if len(name) > NAME_LENGTH:
        raise Invalid(f"Keep a name to {NAME_LENGTH} characters; this has {len(name)}.", field)
    return name
