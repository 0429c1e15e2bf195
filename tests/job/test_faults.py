"""Each fault ends with its cause named and the operator told once, and a later run heals it."""

import errno
import logging
import socket
import traceback
from pathlib import Path

import pandas as pd
import pytest

from tests.commands import refusal, unemp
from tests.job.rig import ANN, BOB, CAT, OPS, Analyst, contents, table
from tests.servers.fixtures import stores
from tests.servers.smtp import SENDER
from unemp.delivery.stores import open_store
from unemp.errors import DeliveryError, SettingsError, SourceError, StoreError
from unemp.job.incidents import report_failure
from unemp.job.order import Order
from unemp.settings import load_settings, salvage_settings

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


@pytest.fixture(autouse=True)
def audience(job):
    job.settings |= {"recipients": f"{ANN},{BOB},{CAT}", "operators": OPS}


def mails_each(smtp):
    return [len(smtp.to(address)) for address in (ANN, BOB, CAT)]


@pytest.mark.parametrize("fault", ["hang", 429, 504, "html", "half", "recent"])
def test_a_fault_of_fred(job, fred, smtp, webhook, fault, monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.Retry.sleep", lambda *_: None)
    job()
    before = job.archive.latest()
    fred.monthly = table("2026-10", years=78)
    fred.fail(fault, series="UNRATE")
    for _ in range(2):
        with pytest.raises(SourceError, match="UNRATE"):
            job.on("2026-11-06", timeout=0.15 if fault == "hang" else 20)
    assert job.archive.latest() == before
    assert (mails_each(smtp), webhook.pings) == ([1, 1, 1], 1)
    assert smtp.subjects(OPS) == ["unemp: a run failed"]
    assert ["UNRATE" in text for text in webhook.texts] == [True]
    fred.heal()
    assert job().brief["month"] == "2026-10"
    assert (mails_each(smtp), webhook.pings) == ([2, 2, 2], 2)


def test_a_failure_after_a_good_run_is_told_anew(job, smtp, store_address):
    def crashing(inputs, settings):
        raise RuntimeError("planted-secret")

    for seed in (1, 2):
        job.analyst = crashing
        for _ in range(2):
            with pytest.raises(RuntimeError):
                job(seed=seed)
        assert (contents(store_address) is None) == (seed == 1)
        job.analyst = Analyst()
        job(seed=seed)
    texts = [message.get_content() for message in smtp.to(OPS)]
    assert ["RuntimeError" in text and "planted" not in text for text in texts] == [True, True]


@pytest.mark.parametrize("toml", ["seed = -1", "sede = 1", "watch_at = 0.9", "seed = "])
def test_the_sound_settings_suffice_to_tell_of_a_bad_one(job, smtp, export, toml):
    Path("unemp.toml").write_text(f'{toml}\noperators = [\n  "{OPS}",\n]')
    export({"UNEMP_TIMEOUT": "-1", "UNEMP_CACHE_DIR": job.settings["cache_dir"]})
    with pytest.raises(SettingsError) as caught:
        load_settings()
    for _ in range(2):
        report_failure(Order(salvage_settings(store=job.settings["store"])), caught.value)
    (message,) = smtp.to(OPS)
    assert str(caught.value) in message.get_content()


def test_mail_that_is_owed_goes_even_while_the_source_is_down(job, fred, smtp):
    smtp.refusals[BOB] = 451
    job()
    smtp.refusals.clear()
    fred.fail("html")
    with pytest.raises(SourceError):
        job()
    assert mails_each(smtp) == [1, 1, 1]


@stores("moto")
def test_a_full_bucket(job, moto, smtp):
    job()
    before = job.archive.latest()
    moto.faults.add("full")
    for _ in range(2):
        with pytest.raises(StoreError, match="StorageFull"):
            job.on("2026-11-06", table("2026-10"))
    assert (job.archive.latest(), len(smtp.to(OPS))) == (before, 1)
    moto.faults.clear()
    job()
    assert mails_each(smtp) == [2, 2, 2]


@stores("moto")
@pytest.mark.parametrize("fault", ["refuses", "hangs", "cannot be opened"])
def test_a_bucket_that_is_down(job, moto, smtp, webhook, fault, monkeypatch):
    monkeypatch.setattr("botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0)
    job()
    with socket.socket() as silent, monkeypatch.context() as outage:
        silent.bind(("127.0.0.1", 0))
        if fault == "hangs":
            silent.listen(16)
        outage.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        if fault == "cannot be opened":
            outage.setenv("AWS_PROFILE", "since-deleted")
        # The store's requests alone: mail needs its usual time on a slow machine.
        outage.setattr("unemp.job.steps.open_store", lambda address, _: open_store(address, 0.1))
        for _ in range(2):
            with pytest.raises(StoreError, match="The store s3://"):
                job.on("2026-11-06", table("2026-10"))
    assert ["The store s3://" in message.get_content() for message in smtp.to(OPS)] == [True]
    assert (mails_each(smtp), len(webhook.texts), webhook.pings) == ([1, 1, 1], 1, 1)
    job()
    assert (mails_each(smtp), len(smtp.to(OPS)), webhook.pings) == ([2, 2, 2], 1, 2)


def test_a_disk_that_fills_midway(job, smtp, store_address, monkeypatch):
    job()
    before, writes = contents(f"{store_address}/briefs"), []

    def filling(descriptor):
        writes.append(descriptor)
        if len(writes) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", filling)
    with pytest.raises(StoreError, match="No space left"):
        job.on("2026-11-06", table("2026-10"))
    assert contents(f"{store_address}/briefs") == before
    assert (mails_each(smtp), len(smtp.to(OPS))) == ([1, 1, 1], 1)
    job()
    assert mails_each(smtp) == [2, 2, 2]


@stores("moto")
def test_a_bucket_that_ignores_conditions_stores_but_does_not_mail(job, moto, smtp):
    moto.faults.add("ignores-conditions")
    with pytest.raises(StoreError, match="ignores conditional writes"):
        job()
    assert job.archive.latest().run.month == "2026-09"
    assert mails_each(smtp) == [0, 0, 0]


def test_a_temporary_refusal_is_retried_on_the_next_run(job, smtp, webhook):
    smtp.refusals[ANN] = 450
    with pytest.raises(DeliveryError, match=r"Address 1 of recipients: .* 450"):
        job().require_delivered()
    assert (mails_each(smtp), webhook.pings) == ([0, 1, 1], 0)
    smtp.refusals.clear()
    assert (job().problems, mails_each(smtp), webhook.pings) == ([], [1, 1, 1], 1)


def test_a_refused_address_is_reported_once_and_tried_again_the_next_day(job, smtp):
    smtp.refusals[BOB] = 550
    assert len(job().problems) == 1
    assert job().problems == []
    assert len(job.on("2026-10-05").problems) == 1
    (message,) = smtp.to(OPS)
    assert "Address 2 of recipients" in message.get_content()
    smtp.refusals.clear()
    job.on("2026-10-06")
    assert mails_each(smtp) == [1, 1, 1]


def test_a_misspelt_address_stops_nobody_else(job, smtp):
    assert "Address 1 of recipients" in job(recipients=f"ann.example.org,{BOB}").problems[0]
    assert (mails_each(smtp), len(smtp.to(OPS))) == ([0, 1, 0], 1)


def test_a_bad_certificate(job, secure_smtp, webhook, monkeypatch, export):
    monkeypatch.delenv("SSL_CERT_FILE")
    for _ in range(2):
        (problem,) = job().problems
    assert "certificate" in problem
    assert (secure_smtp.logins, len(webhook.texts)) == ([], 1)
    export(secure_smtp.variables)
    assert (job().status, mails_each(secure_smtp)) == ("unchanged", [1, 1, 1])


def test_a_failed_webhook_stays_owed(job, smtp, webhook):
    job.analyst.level = "watch"
    webhook.fail(503)
    assert job().problems == ["The webhook answered 503. Check UNEMP_WEBHOOK_URL."]
    webhook.heal()
    job()
    job()
    assert (len(webhook.texts), mails_each(smtp)) == (1, [1, 1, 1])


def test_no_secret_reaches_a_file_a_log_or_a_traceback(job, secure_smtp, webhook, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    job.settings["bls_api_key"] = "planted-key"
    job.analyst.level = "watch"
    secure_smtp.refusals[BOB] = 550
    webhook.fail(400)
    outcome = job(to=("planted-typed@example.org",))
    with pytest.raises(DeliveryError) as caught:
        outcome.require_delivered()
    ours = [record.getMessage() for record in caplog.records if record.name != "mail.log"]
    seen = repr([contents(tmp_path), ours, outcome, traceback.format_exception(caught.value)])
    assert "planted" not in seen.lower()
    assert SENDER not in seen
    assert len(secure_smtp.messages) == 5  # three readers, and two notices


def test_series_whose_download_fails_on_release_day_are_carried_over(job, fred, smtp, monkeypatch):
    monkeypatch.setattr("unemp.job.collect.DEFAULT_PULL", ("UNRATE", "GS10", "ICSA"))
    fred.monthly = table(years=78).assign(GS10=4.0)
    fred.weekly = pd.DataFrame({"ICSA": 2e5}, pd.date_range("2026-01-03", "2026-09-26", freq="7D"))
    job()
    before = job.analyst.calls[-1].history
    for name in ("GS10", "ICSA"):
        fred.fail("html", series=name)
    assert (job().status, smtp.to(OPS)) == ("unchanged", [])

    fred.monthly = table("2026-10", years=78).assign(GS10=4.5)
    assert job.on("2026-11-06").brief["month"] == "2026-10"
    used = job.analyst.calls[-1].history
    for name in ("GS10", "ICSA"):
        assert used.monthly[name].dropna().equals(before.monthly[name].dropna())
    assert used.weekly.to_dict() == before.weekly.to_dict()
    assert used.notes[-1] == "The values of GS10, ICSA are those of an earlier download."
    (notice,) = smtp.to(OPS)
    assert "GS10, ICSA" in notice.get_content()
    assert (job().status, mails_each(smtp)) == ("unchanged", [2, 2, 2])


def test_the_operator_hears_of_a_series_that_a_new_report_has_lost(job, fred, smtp, monkeypatch):
    monkeypatch.setattr("unemp.job.collect.DEFAULT_PULL", ("UNRATE", "GS10"))
    fred.monthly = table(years=78).assign(GS10=4.0)
    job()
    fred.monthly = table("2026-10", years=78)
    job.on("2026-11-06")
    assert ["GS10" in message.get_content() for message in smtp.to(OPS)] == [True]


def test_a_server_that_is_slow_to_confirm_gets_each_message_once(job, smtp):
    smtp.delay = 1.2
    for _ in range(2):
        assert job(timeout=1, recipients=ANN).problems == []
    assert len(smtp.to(ANN)) == 1


def test_the_operator_hears_of_a_mail_outage_once_it_is_over(job, smtp):
    smtp.refusals |= {ANN: 451, OPS: 451}
    job()
    job.on("2026-10-03")
    smtp.refusals.clear()
    for _ in range(2):
        assert job.on("2026-10-05").problems == []
    (notice,) = smtp.to(OPS)
    text = " ".join(notice.get_content().split())
    assert "Address 1 of recipients" in text
    assert "found on 2026-10-02" in text
    assert (mails_each(smtp), job.archive.store.keys("state")) == ([1, 1, 1], [])


@pytest.mark.parametrize("error", [SourceError, StoreError])
@pytest.mark.parametrize("operators", [OPS, ""])
def test_a_failure_that_could_not_be_told_is_told_once_the_outage_is_over(
    job, smtp, webhook, error, operators
):
    def failing(inputs, settings):
        raise error("The network is down.")

    job.settings["operators"] = operators
    job()
    smtp.refusals[OPS] = 451
    webhook.fail(503)
    job.analyst = failing
    for day in ("2026-11-06", "2026-11-07"):
        with pytest.raises(error):
            job.on(day, table("2026-10"))
    smtp.refusals.clear()
    webhook.heal()
    job.analyst = Analyst()
    for _ in range(2):
        job.on("2026-11-09")
    assert smtp.subjects(OPS) == (["unemp: a run failed"] if operators else [])
    (text,) = webhook.texts
    assert "The network is down." in text
    assert "found on 2026-11-06" in text
    assert job.archive.store.keys("state") == []


def test_each_bad_setting_is_told_when_nobody_watches_the_command(smtp, tmp_path):
    for line, cause in (("watch_att = 0.3", "watch_at?"), ("title = My brief", "cannot be read")):
        Path("unemp.toml").write_text(f'operators = ["{OPS}"]\n{line}')
        assert cause in refusal(unemp("run", UNEMP_CACHE_DIR=tmp_path / "cache"))
        assert cause in " ".join(smtp.to(OPS)[-1].get_content().split())


def test_a_mistyped_to_is_no_news_for_the_operator(job, smtp):
    with pytest.raises(SettingsError, match="Address 1 of --to"):
        job(to=("nonsense",))
    assert smtp.messages == []
