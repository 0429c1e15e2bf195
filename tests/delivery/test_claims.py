import pytest

from unemp.delivery import claims
from unemp.delivery.store import encode
from unemp.delivery.stores import open_store
from unemp.errors import StoreError


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(claims, "POLL", 0.01)
    return open_store("store")


def test_a_dead_holders_claim_expires(store, monkeypatch):
    store.write("key", encode({"state": "claimed", "nonce": "of a killed process"}))
    monkeypatch.setattr(claims, "LIFETIME", 0.05)
    with claims.claimed(store, "key") as claim:
        claim.record({"state": "done"})
    with claims.claimed(store, "key", lambda outcome: outcome["state"] == "done") as claim:
        assert claim is None


def test_a_live_holder_keeps_its_claim_past_the_lifetime(store, monkeypatch):
    monkeypatch.setattr(claims, "LIFETIME", 0.8)
    monkeypatch.setattr(claims, "RENEWALS", 40)
    monkeypatch.setattr(claims, "LONGEST_WAIT", 1)
    with (
        claims.claimed(store, "key"),
        pytest.raises(StoreError, match="Another run"),
        claims.claimed(store, "key"),
    ):
        pass
    assert store.read("key") is None


def test_a_holder_that_was_overtaken_does_not_release_its_successors_claim(store):
    successor = encode({"state": "claimed", "nonce": "successor"})
    with claims.claimed(store, "key"):
        store.write("key", successor)
    assert store.read("key").content == successor
