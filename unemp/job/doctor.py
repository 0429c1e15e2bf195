"""Checks a set-up part by part. It sends nothing, and leaves the store as it was."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Literal, NamedTuple

from unemp.data.history import History
from unemp.data.table import listed
from unemp.data.web import within
from unemp.delivery.archive import Archive, safe_name
from unemp.delivery.mail import parse_address
from unemp.delivery.store import Store, require_conditional_writes
from unemp.delivery.stores import open_store
from unemp.errors import SettingsError, SourceError, UnempError
from unemp.job import incidents, policy
from unemp.job.collect import collect
from unemp.job.notify import LISTS, owed
from unemp.job.order import Order
from unemp.job.post import Post, listed_in, make_mailer
from unemp.settings import Settings

SPARE_SECONDS = 60  # for a check's imports and work, beyond three requests that time out


class Finding(NamedTuple):
    status: Literal["ok", "note", "fault"]  # with a note the job works, though it could do better
    text: str  # short of "ok", it ends with the remedy


Check = Callable[[], Finding]
NO_STORE = Finding("note", "Not checked. Mend the store first.")


def examine(settings: Settings, check_prefect: Check) -> Iterator[tuple[str, Finding]]:
    """Each part's finding, as soon as it is made."""
    doctor = _Doctor(settings)
    checks = {
        "source": doctor.source,
        "store": doctor.store,
        "mail": doctor.mail,
        "prefect": check_prefect,
        "device": doctor.device,
        "overdue": doctor.overdue,
        "unsent": doctor.unsent,
    }
    for name, check in checks.items():
        yield name, _bounded(check, SPARE_SECONDS + 3 * settings.timeout)


def _bounded(check: Check, seconds: float) -> Finding:
    def explained() -> Finding:
        try:
            return check()
        except UnempError as error:
            return Finding("fault", " ".join(str(error).split()))
        except Exception as error:  # only unemp's own messages are known to hold no secret
            kind = type(error).__name__
            return Finding("fault", f"An unexpected {kind}. `unemp run --dry-run` may show more.")

    try:
        return within(seconds, explained)
    except SourceError:
        return Finding(
            "fault", f"No answer in {seconds:g} s. Check its address, and that it is up."
        )


@dataclass(slots=True)
class _Doctor:
    """The last two checks build on what the first two found to work."""

    settings: Settings
    history: History | None = None
    sound_store: Store | None = None

    def source(self) -> Finding:
        history = self.history = collect(self.settings)
        found = f"{history.series} through {history.origin}, from {listed(history.sources)}."
        if history.sample:
            return Finding(
                "note", f"{found} The sample is never mailed to the lists. Set `source`."
            )
        if history.stale:
            return Finding("fault", f"{found} That is stale. Update or change the source.")
        if history.unavailable:
            missing = listed(history.unavailable)
            return Finding("note", f"{found} It did not deliver {missing}. Try again later.")
        return Finding("ok", found)

    def store(self) -> Finding:
        store = open_store(self.settings.store, self.settings.timeout)
        require_conditional_writes(store)
        self._archive(store).latest()
        self.sound_store = store
        return Finding("ok", f"{store.address} can be read, and takes conditional writes.")

    def mail(self) -> Finding:
        settings = self.settings
        everyone = listed_in(settings, *LISTS)
        if not everyone and not settings.smtp_url:
            return Finding(
                "note", "No mail is set up. Set UNEMP_SMTP_URL, UNEMP_MAIL_FROM and `recipients`."
            )
        for recipient in everyone:
            parse_address(recipient.text, recipient.label)
        with closing(make_mailer(settings)) as mailer:
            mailer.connect()
        found = f"The mail server answers. Entries on the lists: {len(everyone)}."
        if not settings.operators and not settings.webhook_url:
            return Finding("note", f"{found} Nobody would hear of a failure. Set `operators`.")
        return Finding("ok", found)

    def device(self) -> Finding:
        from unemp.models import runtime

        cache = self.settings.cache_dir
        name = runtime.start(cache, self.settings.device)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=cache).close()
        except OSError as error:
            raise SettingsError(
                f"{cache} cannot be written: {error.strerror}. Set UNEMP_CACHE_DIR."
            ) from None
        return Finding("ok", f"Models run on the {name}. Compiled code is kept in {cache}.")

    def overdue(self) -> Finding:
        if not (store := self.sound_store):
            return NO_STORE
        if incidents.is_failing(self.settings, store):
            return Finding("fault", "The last run failed. `unemp run` shows why, or heals it.")
        if not (latest := self._archive(store).latest()):
            return Finding("note", "The store has no live brief yet. `unemp run` makes the first.")
        found = f"The brief for {latest.run.month} was first made on {latest.report.day}."
        if self.history and not self.history.sample and str(self.history.origin) > latest.run.month:
            return Finding(
                "fault",
                f"{found} The source has {self.history.origin}, so a check is overdue. "
                "Run `unemp run`, and see that the schedule is running.",
            )
        if policy.is_overdue(latest, self.settings.today):
            return Finding(
                "fault", f"{found} A new report is overdue. Check the source and the calendar."
            )
        return Finding("ok", found)

    def unsent(self) -> Finding:
        if not (store := self.sound_store):
            return NO_STORE
        archive = self._archive(store)
        if latest := archive.latest():
            mailing, audience = owed(Order(self.settings), archive, latest)
            if waiting := Post(self.settings, store).unsent(mailing, audience):
                return Finding(
                    "fault",
                    f"The brief for {latest.run.month} has not gone to "
                    f"{listed([recipient.label for recipient in waiting])}. "
                    "`unemp run` sends it. An address that was refused is tried once a day.",
                )
        return Finding("ok", "No brief is owed.")

    def _archive(self, store: Store) -> Archive:
        if self.history:
            return Archive(store, safe_name(self.history.series))
        return incidents.expected_archive(self.settings, store)
