"""Each part of a set-up that works is broken in turn."""

import json
from pathlib import Path
from threading import Event

import pytest

from tests.commands import unemp
from tests.job.rig import ANN, BOB, OPS, contents, save, table
from tests.servers.fixtures import stores
from tests.servers.processes import free_port
from unemp.errors import SourceError
from unemp.job import doctor
from unemp.job.doctor import Finding
from unemp.settings import load_settings

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


@pytest.fixture(autouse=True)
def set_up(job, secure_smtp, monkeypatch):
    job.settings |= {"recipients": f"{ANN},{BOB}", "operators": OPS}
    # Starting JAX here would move the compile cache of every later test.
    monkeypatch.setattr("unemp.models.runtime.start", lambda cache, device: "cpu")


def findings(job, prefect=lambda: Finding("ok", ""), **flags):
    """What is not in order, as a text by status and name."""
    found = dict(doctor.examine(load_settings(**job.settings | flags), prefect))
    assert "planted" not in repr(found)
    return {f"{one.status} {name}": one.text for name, one in found.items() if one.status != "ok"}


def test_a_sound_set_up_is_left_as_it_was(job, secure_smtp, webhook, store_address):
    assert list(findings(job)) == ["note overdue"]
    assert contents(store_address) is None
    job()
    before = contents(store_address), len(secure_smtp.messages), len(webhook.requests)
    assert findings(job) == {}
    assert (contents(store_address), len(secure_smtp.messages), len(webhook.requests)) == before


@pytest.mark.parametrize(
    ("flags", "name", "remedy"),
    [
        ({"source": ["absent.csv"]}, "fault source", "absent.csv"),
        ({"today": "2026-11-16"}, "fault overdue", "Check the source"),
        ({"recipients": f"{ANN},planted.example.org"}, "fault mail", "Address 2 of recipients"),
        ({"smtp_url": "smtp://127.0.0.1:9"}, "fault mail", "Check UNEMP_SMTP_URL"),
        ({"operators": ()}, "note mail", "Set `operators`"),
        ({"cache_dir": "data.csv/cache"}, "fault device", "Set UNEMP_CACHE_DIR"),
    ],
)
def test_one_fault_gives_one_finding(job, flags, name, remedy):
    job()
    found = findings(job, **flags)
    assert list(found) == [name]
    assert remedy in found[name]


def test_a_wrong_password(job, secure_smtp):
    url = f"smtp://postmaster:planted-wrong@127.0.0.1:{secure_smtp.port}"
    assert "refused the login" in findings(job, smtp_url=url)["fault mail"]


@stores("moto")
def test_a_store_that_cannot_hold_a_claim(job, moto):
    moto.faults.add("ignores-conditions")
    found = findings(job)
    assert list(found) == ["fault store", "note overdue", "note unsent"]
    assert "ignores conditional writes" in found["fault store"]


def test_a_report_that_no_check_has_seen(job):
    job()
    save(table("2026-10"))
    assert "source has 2026-10" in findings(job, today="2026-11-06")["fault overdue"]


def test_a_failed_run_shows_until_one_succeeds(job, fred):
    job()
    fred.fail("html", times=1)
    with pytest.raises(SourceError):
        job()
    assert "last run failed" in findings(job)["fault overdue"]
    job()
    assert findings(job) == {}


def test_unsent_mail(job, secure_smtp):
    secure_smtp.refusals[BOB] = 451
    job()
    assert "gone to Address 2 of recipients." in findings(job)["fault unsent"]
    secure_smtp.refusals.clear()
    job()
    assert findings(job) == {}


def test_a_check_that_hangs_or_crashes_stops_no_other(job, monkeypatch):
    def crash():
        raise RuntimeError("planted-secret")

    job()
    assert "RuntimeError" in findings(job, crash)["fault prefect"]
    monkeypatch.setattr(doctor, "SPARE_SECONDS", 0)
    release = Event()
    assert "No answer" in findings(job, release.wait, timeout=0.2)["fault prefect"]
    release.set()


def test_the_command(job):
    Path("unemp.toml").write_text('source = ["data.csv"]\ntoday = 2026-10-02')
    down = f"http://127.0.0.1:{free_port()}/api"
    result = unemp(
        "doctor", "--json", PREFECT_API_URL=down, UNEMP_DEVICE="gpu", JAX_PLATFORMS="cpu"
    )
    report = json.loads(result.stdout)
    faults = {one["name"]: one["text"] for one in report["checks"] if one["status"] == "fault"}
    assert (result.returncode, report["ok"], len(report["checks"])) == (1, False, 7)
    assert result.stderr == "unemp: To be mended: prefect, device.\n"
    assert "PREFECT_API_URL" in faults["prefect"]
    assert "UNEMP_DEVICE=auto" in faults["device"]
