"""A push service on loopback. It checks and decrypts what it is sent from the RFCs, without the site's libraries."""

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import trustme
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode


class Push(NamedTuple):
    headers: dict
    body: bytes


class Device:
    """One browser's subscription. `fields` is what the browser would send to the site."""

    def __init__(self, endpoint):
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        p256dh, auth = map(urlsafe_base64_encode, (self.point, self.secret))
        self.fields = {"endpoint": endpoint, "p256dh": p256dh, "auth": auth}
        #: Every request, including those that were refused.
        self.pushes = []
        #: The answers to give before 201 is given, each as a status and headers.
        self.answers = []

    @property
    def messages(self):
        return [json.loads(self.decrypt(push.body)) for push in self.pushes]

    @property
    def texts(self):
        return [message["body"] for message in self.messages]

    def decrypt(self, body):
        """Decrypt one record, as RFC 8291 and RFC 8188 describe."""
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self.key.exchange(ec.ECDH(), _point(sender))
        secret = HKDF(SHA256(), 32, self.secret, b"WebPush: info\0" + self.point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0").removesuffix(b"\2")


class PushService:
    """A server whose certificate comes from a new authority, which is written to `authority_file`."""

    def __init__(self, authority_file):
        self.devices = {}
        #: While this is clear, the service takes requests and does not answer them.
        self.answering = threading.Event()
        self.answering.set()
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.cert_pem.write_to_path(authority_file, append=True)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.socket, self.server.service = context.wrap_socket(self.server.socket, server_side=True), self
        self.host = f"127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.answering.set()
        self.server.shutdown()
        self.server.server_close()

    def new_device(self):
        path = f"/send/{os.urandom(8).hex()}"
        self.devices[path] = Device(f"https://{self.host}{path}")
        return self.devices[path]


def verified_claims(push, public_key):
    """Check that a push is signed with a site's key (RFC 8292), and return the claims that were signed."""
    scheme, _, parameters = push.headers["authorization"].partition(" ")
    given = dict(parameter.strip().split("=", 1) for parameter in parameters.split(","))
    assert (scheme, given["k"]) == ("vapid", public_key)
    signed, _, signature = given["t"].rpartition(".")
    raw = urlsafe_base64_decode(signature)
    der = encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
    _point(urlsafe_base64_decode(public_key)).verify(der, signed.encode(), ec.ECDSA(SHA256()))
    return json.loads(urlsafe_base64_decode(signed.partition(".")[2]))


def _point(encoded):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), encoded)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        device, headers = service.devices[self.path], {name.lower(): value for name, value in self.headers.items()}
        device.pushes.append(Push(headers, self.rfile.read(int(headers["content-length"]))))
        service.answering.wait(60)
        status, answer_headers = device.answers.pop(0) if device.answers else (201, {})
        self.send_response(status)
        for name, value in (answer_headers | {"Content-Length": "0"}).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass
