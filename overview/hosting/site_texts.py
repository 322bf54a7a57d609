"""The text of the contact and privacy pages."""

from collections.abc import Mapping

from django.db import transaction

from tournaments.accounts.hosts import require_host
from tournaments.models import User
from tournaments.models.hosting import SiteText


def load_texts() -> dict[str, str]:
    return dict.fromkeys(SiteText.Page.values, "") | dict(SiteText.objects.values_list("page", "text"))


@transaction.atomic
def save_texts(host: User, texts: Mapping[str, str]) -> None:
    require_host(host)
    for page in SiteText.Page.values:
        SiteText.objects.update_or_create(page=page, defaults={"text": texts[page]})
