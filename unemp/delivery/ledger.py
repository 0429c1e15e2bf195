"""The record of what was sent: claim a send, make it, and write down what came of it."""

import hashlib
from collections.abc import Callable
from datetime import date
from functools import lru_cache

from unemp.delivery.claims import Outcome, claimed
from unemp.delivery.mail import RefusedError
from unemp.delivery.store import Store, decode, encode, require_conditional_writes

SENT, REFUSED, OWED = "sent", "refused", "owed"


class Ledger:
    """A mailing is a folder of the store, such as `mail/UNRATE/2026-09/brief`.

    It holds a file for each recipient, named by a slow hash of the address.
    """

    def __init__(self, store: Store, today: date) -> None:
        self._store, self._today = store, today.isoformat()
        self._store_checked = False

    def send_once(
        self, mailing: str, recipient: str, send: Callable[[str], None], *, insist: bool = False
    ) -> bool:
        """Call `send` with this send's identity, unless it was made before. Says whether it did.

        An address that was refused for good is tried once a day, or each time under `insist`.
        """

        def settled(outcome: Outcome) -> bool:
            resting = outcome["state"] == REFUSED and outcome["day"] == self._today
            return outcome["state"] == SENT or (resting and not insist)

        key = _key(mailing, recipient)
        if settled(self._outcome(key)):
            return False
        if not self._store_checked:
            require_conditional_writes(self._store)
            self._store_checked = True
        with claimed(self._store, key, settled) as claim:
            if claim is None:
                return False
            try:
                send(_hash(mailing, recipient))
            except RefusedError as error:
                if not error.temporary:
                    claim.record({"state": REFUSED, "day": self._today})
                raise
            claim.record({"state": SENT, "day": self._today})
        return True

    def unsent(self, mailing: str, everyone: list[str]) -> list[str]:
        """Those who do not have the message yet."""
        if not everyone or self._was_sent(_key(mailing, *everyone)):
            return []
        return [one for one in everyone if not self._was_sent(_key(mailing, one))]

    def close(self, mailing: str, recipients: list[str]) -> None:
        """If all have the message, note that once, and spare each later check a read for each."""
        if len(recipients) > 1 and not self.unsent(mailing, recipients):
            outcome = encode({"state": SENT, "day": self._today, "recipients": len(recipients)})
            self._store.write(_key(mailing, *recipients), outcome)

    def _was_sent(self, key: str) -> bool:
        return bool(self._outcome(key)["state"] == SENT)

    def _outcome(self, key: str) -> Outcome:
        stored = self._store.read(key)
        return decode(stored.content, key) if stored else {"state": OWED}


def _key(mailing: str, *recipients: str) -> str:
    return f"{mailing}/{_hash(mailing, *recipients)}.json"


@lru_cache(maxsize=4096)
def _hash(mailing: str, *recipients: str) -> str:
    """Salted by the mailing, so that each guess at an address costs work and serves only once."""
    names = "\n".join(sorted(name.lower() for name in recipients)).encode()
    return hashlib.scrypt(names, salt=mailing.encode(), n=2**12, r=8, p=1, dklen=16).hex()
