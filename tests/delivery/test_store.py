"""One contract for folders and buckets, and the ways in which each can fail."""

import random
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from tests.servers.fixtures import stores
from tests.servers.processes import free_port
from tests.servers.s3 import SECRET
from unemp.delivery.archive import safe_name
from unemp.delivery.store import decode, encode, require_conditional_writes
from unemp.delivery.stores import open_store
from unemp.errors import SettingsError, StoreError


@stores("folder", "moto", "minio")
def test_a_store_keeps_lists_and_deletes(store_address):
    store = open_store(store_address)
    assert (store.read("a/b/c"), store.keys("a"), store.folders("a")) == (None, [], [])
    for key in ("a/b/c", "a/d/e", "a/f", "ab/g"):
        store.write(key, key.encode())
    assert store.read("a/b/c").content == b"a/b/c"
    assert store.keys("a") == ["a/b/c", "a/d/e", "a/f"]
    assert store.folders("a") == ["b", "d"]
    store.delete("a/b/c")
    store.delete("a/b/c")
    assert (store.read("a/b/c"), store.folders("a")) == (None, ["d"])


@stores("folder", "moto", "minio")
def test_a_swap_needs_the_version_that_is_there(store_address):
    store = open_store(store_address)
    first = store.swap("key", b"1", None)
    assert first == store.read("key").version
    assert store.swap("key", b"2", None) is None
    assert store.swap("key", b"3", first)
    assert store.swap("key", b"4", first) is None
    assert store.swap("absent", b"5", first) is None
    assert (store.read("key").content, store.read("absent")) == (b"3", None)
    require_conditional_writes(store)


@stores("folder", "minio")
def test_of_racing_writers_one_wins(store_address):
    writers = [open_store(store_address) for _ in range(10)]
    expected = None
    with ThreadPoolExecutor(len(writers)) as pool:
        for turn in range(5):
            swaps = [
                pool.submit(store.swap, "key", f"{turn} {number}".encode(), expected)
                for number, store in enumerate(writers)
            ]
            (expected,) = filter(None, [swap.result() for swap in swaps])
            assert writers[0].read("key").version == expected


def test_a_server_that_refuses_new_checksums_gets_every_byte(moto):
    store = open_store(moto.new_store())
    moto.faults.add("no-checksums")
    for content in (b"<p>small</p>", random.Random(0).randbytes(10_000_000)):
        store.write("file", content)
        assert store.read("file").content == content


def test_a_swap_whose_reply_was_lost_still_counts_as_won(moto):
    store = open_store(moto.new_store())
    moto.faults.add("loses-one-reply")
    assert store.swap("key", b"mine", None) == store.read("key").version


@stores("minio")
def test_a_link_opens_what_is_otherwise_private(store_address):
    store = open_store(store_address)
    store.write("brief.html", b"<p>hello</p>")
    link = store.link("brief.html")
    reply = requests.get(link, timeout=10)
    assert (reply.content, reply.headers["Content-Type"]) == (b"<p>hello</p>", "text/html")
    assert requests.get(link.partition("?")[0], timeout=10).status_code == 403
    assert SECRET not in link


@stores("minio")
def test_a_wrong_secret_is_named_but_not_shown(store_address, export):
    export({"AWS_SECRET_ACCESS_KEY": "planted-wrong-secret"})
    with pytest.raises(StoreError, match="SignatureDoesNotMatch") as caught:
        open_store(store_address).read("key")
    assert "planted" not in str(caught.value)


def test_a_missing_bucket_is_not_taken_for_an_empty_store(moto):
    with pytest.raises(StoreError, match="NoSuchBucket"):
        open_store("s3://no-such-bucket").read("key")


def test_a_server_that_is_down_is_named(moto, export, monkeypatch):
    export({"AWS_ENDPOINT_URL": f"http://127.0.0.1:{free_port()}"})
    monkeypatch.setattr("botocore.endpoint.time.sleep", lambda seconds: None)
    with pytest.raises(StoreError, match="that the server is up"):
        open_store("s3://bucket").read("key")


def test_a_new_folder_is_its_owners_alone():
    open_store("store").write("a/b", b"")
    assert stat.S_IMODE(Path("store").stat().st_mode) == 0o700


@pytest.mark.parametrize("address", ["gs://bucket", "https://example.org/x", " "])
def test_an_unknown_kind_of_store_is_not_taken_for_a_folder(address):
    with pytest.raises(SettingsError, match="a folder or s3://"):
        open_store(address)


def test_documents_carry_a_format():
    assert decode(encode({"a": 1}), "key") == {"a": 1}
    with pytest.raises(StoreError, match="Upgrade"):
        decode(b'{"format": 2}', "key")
    for damaged in (b"", b"[]", b"{}", b"3", b"\xff"):
        with pytest.raises(StoreError, match="damaged"):
            decode(damaged, "key")


@given(st.text(), st.text())
def test_any_series_name_is_one_harmless_part_of_a_key(one, other):
    assert re.fullmatch(r"[A-Za-z0-9][\w-]{0,48}", safe_name(one), re.ASCII)
    for name in (other, one.swapcase()):
        assert (safe_name(one).lower() == safe_name(name).lower()) == (one == name)


@pytest.mark.parametrize("address", ["s3://", "s3:///prefix"])
def test_an_address_without_a_bucket(address):
    with pytest.raises(SettingsError, match="no bucket"):
        open_store(address)
