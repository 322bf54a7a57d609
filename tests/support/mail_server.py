"""A real SMTP server on loopback, which a test can make secure, slow or unwilling."""

import socket
import ssl
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from allfours import mail_url

PASSWORD = "s3cret"


class MailServer:
    def __init__(self, settings):
        self.settings, self.authority, self.controller = settings, trustme.CA(), None
        self.inbox = []
        #: Each password that the server was sent, and whether the connection was encrypted.
        self.passwords = []
        #: Replies to give in place of 250, by command or by recipient.
        self.replies = {}
        #: A function to await after a message has been stored, and before the client gets its reply.
        self.before_accepting = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.use("smtp://")

    def use(self, start_of_url):
        """Point the site at this server, as `ALLFOURS_MAIL_URL` would."""
        names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
        for name, value in zip(names, mail_url.parse(f"{start_of_url}127.0.0.1:{self.port}"), strict=True):
            setattr(self.settings, f"EMAIL_{name}", value)

    def start(self, tls=None, certificate=None):
        """Start or restart the server. `tls` is "starttls", "implicit" or None."""
        self.stop()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        (certificate or self.authority.issue_cert("127.0.0.1")).configure_cert(context)
        secured = {"starttls": {"tls_context": context}, "implicit": {"ssl_context": context}, None: {}}[tls]
        options = {"server_hostname": "localhost", "authenticator": self.authenticate, "auth_require_tls": False}
        self.controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options, **secured)
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def recipients(self):
        return sorted(each["To"] for each in self.inbox)

    def authenticate(self, server, session, envelope, mechanism, given):
        self.passwords.append((given.password.decode(), server.transport.get_extra_info("ssl_object") is not None))
        return AuthResult(success=given.password.decode() == PASSWORD, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802 - aiosmtpd's name
        envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802 - aiosmtpd's name
        envelope.rcpt_tos.append(address)
        return self.replies.get(address) or self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        if "DATA" not in self.replies:
            self.inbox.append(message_from_bytes(envelope.content, policy=policy.default))
        if self.before_accepting:
            await self.before_accepting()
        return self.replies.get("DATA", "250 OK")
