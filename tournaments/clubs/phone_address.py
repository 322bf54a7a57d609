"""Chooses the site's address for a QR code or a link that another device will open."""

from functools import cached_property
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from core.errors import Invalid
from tournaments.clubs import network

_SESSION_KEY = "phone_host"


class PhoneAddress:
    """The address at which phones can open the site, judged from the settings, the request and network adapters."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.host, self.port = split_domain_port(request.get_host())

    @cached_property
    def choices(self) -> list[network.NetworkAddress]:
        """The machine's current addresses that the server answers on, best first."""
        if self.needs_site_url:
            return []
        own = (address for address in network.own_addresses() if not network.is_loopback(address.host))
        return [address for address in own if address.host in settings.ALLOWED_HOSTS]

    @property
    def needs_site_url(self) -> bool:
        """Whether only `ALLFOURS_SITE_URL` can give the address, because it is set or the site is in a container."""
        # A request for `localhost` that comes from another address was forwarded into a container.
        sender = self.request.META.get("REMOTE_ADDR", "::1")
        return bool(settings.SITE_URL) or (network.is_loopback(self.host) and not network.is_loopback(sender))

    @cached_property
    def origin(self) -> str | None:
        """The scheme, host and port, or None if no phone could open the site."""
        if settings.SITE_URL:
            return None if network.is_loopback(urlsplit(settings.SITE_URL).hostname or "") else settings.SITE_URL
        hosts = [address.host for address in self.choices]
        # The machine's name comes last, because many phones cannot look one up.
        best_first = [
            *(host for host in (self.request.session.get(_SESSION_KEY), self.host) if host in hosts),
            *(address.host for address in self.choices if not address.is_doubtful),
            *([] if network.is_loopback(self.host) else [self.host]),
        ]
        return f"{self.request.scheme}://{best_first[0]}{self.port and f':{self.port}'}" if best_first else None

    @property
    def others(self) -> list[network.NetworkAddress]:
        """The addresses that the organiser could choose in place of the present one."""
        return [address for address in self.choices if address.host != urlsplit(self.origin or "").hostname]

    def choose(self, host: str) -> None:
        """Use one of `choices` for the rest of this browser's session."""
        if all(address.host != host for address in self.choices):
            raise Invalid("That is not one of this computer’s addresses now. Go back, and reload the page.")
        self.request.session[_SESSION_KEY] = host

    def url(self, path: str) -> str | None:
        """Return the full URL of a path, or None if no phone could open the site."""
        return self.origin and f"{self.origin}{path}"
