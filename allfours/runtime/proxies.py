"""Takes the client's address and scheme from `X-Forwarded-` headers, but only when a trusted proxy sent them."""

import logging
from collections.abc import Sequence
from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

logger = logging.getLogger(__name__)


class TrustedProxyMiddleware(ProxyHeadersMiddleware):
    """Takes the last untrusted address in `X-Forwarded-For` as the client's, since earlier ones can be forged."""

    def __init__(self, app: Any, trusted: Sequence[str], site_is_https: bool) -> None:
        super().__init__(app, list(trusted))
        self.site_is_https, self.has_warned = site_is_https, False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        peer = (scope.get("client") or [""])[0]
        if peer.startswith("::ffff:"):
            # This is how a server that listens on "::" sees an IPv4 client.
            peer = peer.removeprefix("::ffff:")
            scope["client"] = peer, scope["client"][1]
        if peer in self.trusted_hosts:
            if self.site_is_https:
                # Assume HTTPS unless the proxy's header says otherwise. A proxy that names no scheme would be
                # redirected for ever.
                scope["scheme"] = "wss" if scope["type"] == "websocket" else "https"
        elif not self.has_warned and any(name == b"x-forwarded-for" for name, _ in scope.get("headers", ())):
            self.has_warned = True
            logger.warning(
                "X-Forwarded-For from %s is ignored. If it is your proxy, set ALLFOURS_TRUSTED_PROXIES.", peer
            )
        await super().__call__(scope, receive, send)
