"""This machine's network addresses, read from its adapters. Nothing is sent to any other host.

The settings import this module, so it must not import Django.
"""

import ipaddress
import re
from typing import NamedTuple

import ifaddr

#: Matches the adapters of containers, virtual machines and VPNs, by their names on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lx[cd]br|podman|cni|vmnet|vboxnet|vnic|bridge1\d\d|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtualbox|vmware|hyper-v|vpn|tunnel|wintun|wireguard|tailscale|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|802\.11", re.IGNORECASE)


class NetworkAddress(NamedTuple):
    host: str
    adapter: str

    @property
    def is_doubtful(self) -> bool:
        """Whether the address is on a virtual network, or was self-assigned because no router gave one."""
        return self.host.startswith("169.254.") or bool(_VIRTUAL.search(self.adapter))


def own_addresses() -> list[NetworkAddress]:
    """Return the IPv4 addresses, starting with the one that a phone in the same room is most likely to reach."""
    addresses = [
        NetworkAddress(ip.ip, adapter.nice_name)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    return sorted(addresses, key=_rank)


def is_loopback(host: str) -> bool:
    """Return whether this name or address means "this device" to whichever device opens it."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def can_phones_open(host: str) -> bool:
    """Return False for a host that is known to be out of a phone's reach."""
    return not (is_loopback(host) or any(own.host == host and own.is_doubtful for own in own_addresses()))


def _rank(address: NetworkAddress) -> tuple[bool, ...]:
    return (
        is_loopback(address.host),
        address.is_doubtful,
        not ipaddress.ip_address(address.host).is_private,
        not _WIRELESS.search(address.adapter),
        not address.host.startswith("192.168."),
    )
