"""Listening on IPv6 and IPv4 at once."""

import asyncio
import socket

import pytest

from allfours.runtime import server
from allfours.runtime.proxies import TrustedProxyMiddleware


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_listening_on_every_ipv6_address_takes_ipv4_too():
    with server.listen("::", 0) as listener, socket.create_connection(("127.0.0.1", listener.getsockname()[1])):
        accepted, peer = listener.accept()
        accepted.close()
    assert peer[0] == "::ffff:127.0.0.1"


def test_a_proxy_on_ipv4_is_trusted_by_a_server_on_ipv6():
    clients = []

    async def app(scope, *_):
        clients.append(scope["client"][0])

    scope = {"type": "http", "client": ("::ffff:127.0.0.1", 1), "headers": [(b"x-forwarded-for", b"192.0.2.7")]}
    asyncio.run(TrustedProxyMiddleware(app, ["127.0.0.1"], site_is_https=False)(scope, None, None))
    assert clients == ["192.0.2.7"]
