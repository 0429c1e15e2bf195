"""SMTP: one message a recipient, over verified TLS wherever the server offers TLS.

No error here quotes the server, whose replies may repeat an address or a password.
"""

import base64
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from email.headerregistry import Address
from email.utils import formatdate
from urllib.parse import quote, unquote, urlsplit

from unemp.errors import DeliveryError, SettingsError

PORTS = {"smtp": 587, "smtps": 465}
LOGIN_NEEDED = 530
# In timeouts: by default the ten minutes of RFC 5321. A server may keep a message and be slow to
# say so, and giving up on it would send that message again at every check.
PATIENCE = 30


class RefusedError(DeliveryError):
    """The server is well, but would not take this one message."""

    def __init__(self, code: int) -> None:
        self.temporary = code < 500
        remedy = (
            "The next run tries again"
            if self.temporary
            else "Check the address and the server's log"
        )
        super().__init__(f"the mail server refused the message with code {code}. {remedy}.")


def parse_address(text: str, where: str) -> Address:
    """`name@host` or `Name <name@host>`. `where` names it in an error, which never quotes it."""
    with suppress(ValueError, IndexError, AttributeError):  # the parser's ways of giving up
        header = policy.default.header_factory("To", text.strip())
        addresses: tuple[Address, ...] = header.addresses
        (address,) = addresses
        plain = address.addr_spec.isascii() and text.strip().isprintable()
        if address.username and address.domain and plain and not header.defects:
            return address
    raise SettingsError(f"{where} is not a mail address. Write it in ASCII, as name@example.org.")


@dataclass(frozen=True, slots=True)
class Server:
    host: str
    port: int
    tls_from_start: bool
    user: str = field(repr=False)
    password: str = field(repr=False)


def parse_server(url: str) -> Server:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        whole = parts.path in ("", "/") and not parts.query and not parts.fragment
        if parts.scheme in PORTS and parts.hostname and parts.hostname.encode("idna") and whole:
            return Server(
                parts.hostname,
                parts.port or PORTS[parts.scheme],
                parts.scheme == "smtps",
                unquote(parts.username or ""),
                unquote(parts.password or ""),
            )
    raise SettingsError(
        "UNEMP_SMTP_URL must be smtp://[user:password@]host[:port] or smtps://..., "
        "with any / ? # or % in the password percent-encoded."
    )


class Mailer:
    """Connects when first needed. After one failure of the server it tries no further message."""

    def __init__(self, server: Server, sender: Address, timeout: float) -> None:
        self._server, self._sender, self._timeout = server, sender, timeout
        self._smtp: smtplib.SMTP | None = None
        self._failure: DeliveryError | None = None

    def send(self, content: bytes, recipient: Address, identity: str) -> None:
        """Address the message `content` and send it. `identity` decides its Message-ID."""
        message = message_from_bytes(content, policy=policy.SMTP)
        unsubscribe = f"<mailto:{quote(self._sender.addr_spec, safe='@')}?subject=unsubscribe>"
        for name, value in {
            "From": self._sender,
            "To": recipient,
            "Date": formatdate(usegmt=True),
            "Message-ID": f"<{identity}@{self._sender.domain}>",
            "List-Unsubscribe": unsubscribe,
            "Auto-Submitted": "auto-generated",  # so that no out-of-office reply comes back
        }.items():
            del message[name]
            message[name] = value
        # Folding at the usual 78 characters would garble a long List-Unsubscribe or Message-ID.
        wire = message.as_bytes(policy=policy.SMTP.clone(max_line_length=998))
        smtp = self.connect()
        try:
            with _waiting(smtp, PATIENCE * self._timeout):
                smtp.sendmail(self._sender.addr_spec, [recipient.addr_spec], wire)
        except smtplib.SMTPRecipientsRefused as error:
            ((code, _),) = error.recipients.values()
            if code == LOGIN_NEEDED:
                raise self._failed("wants a login or TLS. Check UNEMP_SMTP_URL") from None
            raise RefusedError(code) from None
        except smtplib.SMTPDataError as error:
            raise RefusedError(error.smtp_code) from None
        except OSError as error:
            raise self._failed(_explain(error)) from None

    def connect(self) -> smtplib.SMTP:
        """A live connection, logged in. Servers hang up after some messages, or when idle."""
        if self._failure:
            raise self._failure
        with suppress(OSError):
            if self._smtp and self._smtp.noop()[0] == 250:
                return self._smtp
        self.close()
        try:
            return self._open()
        except OSError as error:
            raise self._failed(_explain(error)) from None

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
            self._smtp.close()
            self._smtp = None

    def _open(self) -> smtplib.SMTP:
        server, tls = self._server, ssl.create_default_context()
        smtp: smtplib.SMTP
        if server.tls_from_start:
            smtp = smtplib.SMTP_SSL(server.host, server.port, timeout=self._timeout, context=tls)
        else:
            smtp = smtplib.SMTP(server.host, server.port, timeout=self._timeout)
        self._smtp = smtp
        smtp.ehlo_or_helo_if_needed()
        if not server.tls_from_start and smtp.has_extn("starttls"):
            smtp.starttls(context=tls)
        if server.user:
            if not isinstance(smtp.sock, ssl.SSLSocket):
                raise self._failed(
                    "offers no TLS, so the password was not sent. Use smtps:// or a port with "
                    "STARTTLS in UNEMP_SMTP_URL"
                )
            _log_in(smtp, server)
        return smtp

    def _failed(self, cause: str) -> DeliveryError:
        if self._smtp:
            self._smtp.close()
            self._smtp = None
        where = f"{self._server.host}:{self._server.port}"
        self._failure = DeliveryError(f"The mail server {where} {cause}.")
        return self._failure


@contextmanager
def _waiting(smtp: smtplib.SMTP, seconds: float) -> Iterator[None]:
    assert smtp.sock is not None
    smtp.sock.settimeout(seconds)
    try:
        yield
    finally:
        if smtp.sock:
            smtp.sock.settimeout(smtp.timeout)


def _log_in(smtp: smtplib.SMTP, server: Server) -> None:
    if (server.user + server.password).isascii():
        smtp.login(server.user, server.password)
        return
    # smtplib encodes credentials as ASCII, though AUTH PLAIN takes UTF-8.
    smtp.ehlo_or_helo_if_needed()
    token = base64.b64encode(f"\0{server.user}\0{server.password}".encode()).decode()
    code, _ = smtp.docmd("AUTH", f"PLAIN {token}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, "")


def _explain(error: OSError) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"showed a certificate that cannot be trusted ({error.verify_message}). "
                "Mend it, or name your own authority in SSL_CERT_FILE"
            )
        case smtplib.SMTPAuthenticationError():
            return "refused the login. Check the user and password in UNEMP_SMTP_URL"
        case smtplib.SMTPSenderRefused():
            return (
                f"refused the sender with code {error.smtp_code}. "
                "Check UNEMP_MAIL_FROM, and whether UNEMP_SMTP_URL needs a login"
            )
        case _:
            return (
                f"did not take the mail ({type(error).__name__}). "
                "Check UNEMP_SMTP_URL; the next run tries again"
            )
