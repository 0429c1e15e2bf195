"""How the operator hears of a failed run: once, until a good run has come between."""

import hashlib
import logging
from contextlib import closing, suppress
from uuid import uuid4

from unemp.data.catalogue import fred_id
from unemp.data.history import NATIONAL_RATE
from unemp.delivery import webhook
from unemp.delivery.archive import Archive, safe_name
from unemp.delivery.folder import FolderStore
from unemp.delivery.store import Store, decode, encode
from unemp.delivery.stores import full_address, open_store
from unemp.errors import DeliveryError, SettingsError, StoreError, UnempError
from unemp.job.notices import Notice, send_notices
from unemp.job.order import Order
from unemp.job.post import Post
from unemp.settings import Settings

log = logging.getLogger(__name__)


def expected_archive(settings: Settings, store: Store) -> Archive:
    """The live archive as far as the settings tell, for a run that has no data to go by."""
    return Archive(store, safe_name(fred_id(settings.series or NATIONAL_RATE)))


def report_failure(order: Order, error: Exception) -> None:
    """Never raises, so that the failure itself is what the run ends with."""
    settings = order.settings
    if order.trial or not (settings.operators or settings.webhook_url):
        return
    with suppress(UnempError):
        store = open_store(settings.store, settings.timeout)
        # A store that holds no brief yet is left untouched.
        if not isinstance(error, StoreError) and store.folders("briefs"):
            _tell(settings, store, error)
            return
    with suppress(StoreError):
        _tell(settings, _stand_in(settings), error)


def report_success(settings: Settings, store: Store, *, healthy: bool) -> None:
    """End any incident, and if nothing is left unsent, ping the heartbeat."""
    for place in (store, _stand_in(settings)):
        key = _incident_key(settings, place)
        with suppress(StoreError):
            if place.read(key):
                place.delete(key)
            if healthy:  # the outage that failed a run may have held back the news of it
                _send(settings, place, {})
    if healthy and settings.heartbeat_url:
        try:
            webhook.ping(settings.heartbeat_url.get_secret_value(), settings.timeout)
        except DeliveryError as error:
            log.warning("%s", error)  # its monitor raises the alarm


def is_failing(settings: Settings, store: Store) -> bool:
    """Whether a failure was reported, and no run has succeeded since."""
    return any(place.read(_incident_key(settings, place)) for place in (store, _stand_in(settings)))


def _tell(settings: Settings, store: Store, error: Exception) -> None:
    key, kind = _incident_key(settings, store), type(error).__name__
    store.swap(key, encode({"id": f"{settings.today}-{uuid4().hex[:8]}"}), None)
    if not (stored := store.read(key)):
        return  # a good run has just ended the incident
    incident = decode(stored.content, key)["id"]
    # Mending one setting can uncover the next. Other messages may vary while their cause does not.
    detail = f"-{_short_hash(str(error))}" if isinstance(error, SettingsError) else ""
    name = f"{incident}-{kind}{detail}"
    mailing = expected_archive(settings, store).key("mail", "failures", name)
    # Only unemp's own messages are known to hold no secret.
    cause = error if isinstance(error, UnempError) else f"An unexpected {kind}. See the run's log."
    text = f"{cause}\n\nEach check tries again. You will not be told of this failure twice."
    _send(settings, store, {mailing: Notice("a run failed", text)})


def _send(settings: Settings, store: Store, fresh: dict[str, Notice]) -> None:
    with closing(Post(settings, store)) as post:
        send_notices(post, expected_archive(settings, store), fresh, settings.today)


def _incident_key(settings: Settings, store: Store) -> str:
    return expected_archive(settings, store).key("state", "incident.json")


def _stand_in(settings: Settings) -> Store:
    """Where this machine notes what it has told, while the store itself cannot."""
    return FolderStore(settings.cache_dir / "incidents" / _short_hash(full_address(settings.store)))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
