"""Sends a mailing to its audience, once each, and gathers what went wrong."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.message import EmailMessage
from functools import cache, partial

from unemp.delivery import webhook
from unemp.delivery.ledger import Ledger
from unemp.delivery.mail import Mailer, RefusedError, parse_address, parse_server
from unemp.delivery.store import Store
from unemp.errors import DeliveryError, SettingsError
from unemp.settings import Settings

WEBHOOK = "webhook"  # its name as a recipient in the ledger


@dataclass(frozen=True, slots=True)
class Recipient:
    text: str = field(repr=False)
    label: str  # stands for the address in messages, such as "Address 2 of recipients"
    typed: bool = False


def listed_in(settings: Settings, *lists: str) -> list[Recipient]:
    return [
        Recipient(secret.get_secret_value(), f"Address {number} of {name}")
        for name in lists
        for number, secret in enumerate(getattr(settings, name), start=1)
    ]


def typed(addresses: Iterable[str]) -> list[Recipient]:
    return [
        Recipient(text, f"Address {number} of --to", typed=True)
        for number, text in enumerate(addresses, start=1)
    ]


def make_mailer(settings: Settings) -> Mailer:
    if not settings.smtp_url or not settings.mail_from:
        raise SettingsError(
            "Mail needs a server and a sender. Set UNEMP_SMTP_URL (smtp://user:password@host:587) "
            "and UNEMP_MAIL_FROM."
        )
    server = parse_server(settings.smtp_url.get_secret_value())
    return Mailer(server, parse_address(settings.mail_from, "UNEMP_MAIL_FROM"), settings.timeout)


class Post:
    """A send that fails stops no other. It is noted in `problems`, and stays owed."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._ledger = Ledger(store, settings.today)
        self._mailer: Mailer | None = None
        self.problems: list[str] = []

    def mail(self, mailing: str, audience: list[Recipient], compose: Callable[[], bytes]) -> int:
        """Returns the number of messages sent. `compose` is called only if one is owed."""
        everyone, compose, sent = self._addresses(audience), cache(compose), 0
        unsent = self._ledger.unsent(mailing, list(everyone))
        for name in unsent:
            recipient, address = everyone[name]
            send = partial(self._send, compose, address)
            try:
                sent += self._ledger.send_once(mailing, name, send, insist=recipient.typed)
            except RefusedError as error:
                self._note(f"{recipient.label}: {error}")
            except (DeliveryError, SettingsError) as error:
                self._note(str(error))
                break
        if sent:
            self._ledger.close(mailing, list(everyone))
        return sent

    def hook(self, mailing: str, text: str) -> None:
        if not (secret := self._settings.webhook_url):
            return
        url, timeout = secret.get_secret_value(), self._settings.timeout
        try:
            self._ledger.send_once(mailing, WEBHOOK, lambda _: webhook.post(url, text, timeout))
        except DeliveryError as error:
            self._note(str(error))

    def tell_operator(self, mailing: str, subject: str, text: str) -> bool:
        """Says whether it has arrived: by mail, or by the webhook if no operator is listed."""
        message = EmailMessage()
        message["Subject"] = " ".join(f"unemp: {subject}".split())
        message.set_content(text, cte="quoted-printable")
        self.hook(mailing, f"unemp: {subject}\n{text}")
        if operators := listed_in(self._settings, "operators"):
            self.mail(mailing, operators, message.as_bytes)
            return not self.unsent(mailing, operators)
        return not (self._settings.webhook_url and self._ledger.unsent(mailing, [WEBHOOK]))

    def unsent(self, mailing: str, audience: list[Recipient]) -> list[Recipient]:
        everyone = self._addresses(audience)
        return [everyone[name][0] for name in self._ledger.unsent(mailing, list(everyone))]

    def close(self) -> None:
        if self._mailer:
            self._mailer.close()

    def _send(self, compose: Callable[[], bytes], address: Address, identity: str) -> None:
        self._mailer = self._mailer or make_mailer(self._settings)
        self._mailer.send(compose(), address, identity)

    def _addresses(self, audience: list[Recipient]) -> dict[str, tuple[Recipient, Address]]:
        """Each person once, however many lists name them and in whatever case."""
        found: dict[str, tuple[Recipient, Address]] = {}
        for recipient in audience:
            try:
                address = parse_address(recipient.text, recipient.label)
            except SettingsError as error:
                self._note(str(error))
            else:
                found.setdefault(address.addr_spec.lower(), (recipient, address))
        return found

    def _note(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)
