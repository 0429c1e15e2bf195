"""A real SMTP server on loopback that keeps what it is sent."""

import asyncio
import ssl
from email import message_from_bytes, policy
from urllib.parse import quote

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.servers.processes import free_port

USER, PASSWORD = "postmaster", "planted/smtp@password"
SENDER = "briefs@sender.example"


class Smtp:
    """`tls` is None, "starttls" or "smtps". With a `password`, mail needs a login.

    `variables` are the settings that reach this server. `refusals` maps an address to the code
    that it gets. With TLS, `folder` receives the authority's certificate.
    """

    def __init__(self, tls=None, password=None, folder=None):
        self.messages, self.envelopes, self.logins, self.refusals = [], [], [], {}
        self.after_data = None  # a code with which every message's content is refused
        self.delay = 0  # seconds from keeping a message to saying so
        self._password, self.port = password, free_port()
        login = f"{USER}:{quote(password, safe='')}@" if password else ""
        self.url = f"{'smtps' if tls == 'smtps' else 'smtp'}://{login}127.0.0.1:{self.port}"
        self.variables = {"UNEMP_SMTP_URL": self.url, "UNEMP_MAIL_FROM": SENDER}
        options = {"authenticator": self._log_in, "auth_require_tls": tls == "starttls"}
        if tls:
            authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            authority.cert_pem.write_to_path(folder / "authority.pem")
            self.variables["SSL_CERT_FILE"] = str(folder / "authority.pem")
            options["ssl_context" if tls == "smtps" else "tls_context"] = context
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60, **options
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    def to(self, address):
        pairs = zip(self.messages, self.envelopes, strict=True)
        return [message for message, envelope in pairs if address in envelope]

    def subjects(self, address):
        return [message["Subject"] for message in self.to(address)]

    def clear(self):
        self.messages.clear()
        self.envelopes.clear()

    def _log_in(self, server, session, envelope, mechanism, credentials):
        self.logins.append(credentials.login.decode())
        return AuthResult(success=credentials.password.decode() == self._password, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self._password and not session.authenticated:
            return "530 Log in first"
        if code := self.refusals.get(address):
            return f"{code} <{address}> is not welcome"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.after_data:
            return f"{self.after_data} Not this message"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        self.envelopes.append(envelope.rcpt_tos)
        await asyncio.sleep(self.delay)
        return "250 OK"
