"""Deployments on real workers, with MinIO, mail over TLS, and the real models."""

import json
from urllib.request import urlopen

import pytest

from tests.end_to_end.site import CHECK, FIT, check, deploy, diagnosis
from tests.job.rig import BOB
from tests.servers.processes import kill, wait_for

pytestmark = [
    pytest.mark.services,
    pytest.mark.filterwarnings("ignore:Session.login_data is deprecated"),
]
TALKATIVE = {"PREFECT_LOGGING_LEVEL": "DEBUG", "PREFECT_LOGGING_EXTRA_LOGGERS": "unemp"}


@pytest.fixture(autouse=True)
def no_deployments_left(prefect):
    yield
    for deployment in prefect.all("deployments"):
        prefect.call("DELETE", f"deployments/{deployment['id']}")


def leaks(site, prefect, folder):
    """The places that hold a secret. Each secret that the tests set has "planted" in it."""
    places = site.stored() | {"webhook": repr(site.webhook.texts).encode()}
    for number, message in enumerate(site.smtp.messages):
        parts = [part.get_payload(decode=True) or b"" for part in message.walk()]
        headers = [(name, value) for name, value in message.items() if name != "To"]
        places[f"mail {number}"] = b"".join(parts) + repr(headers).encode()
    for kind in ("flow_runs", "task_runs", "logs", "artifacts", "deployments", "work_pools"):
        places[kind] = json.dumps(prefect.all(kind)).encode()
    # Prefect's database has each past state and event too.
    for path in (*prefect.home.glob("prefect.db*"), *prefect.home.glob("*.log")):
        places[path.name] = path.read_bytes()
    places |= {str(path): path.read_bytes() for path in folder.glob("*/worker.log")}
    assert {"prefect.db", "server.log", "mail 0", f"{folder}/cpu/worker.log"} <= set(places)
    return [place for place, content in places.items() if b"planted" in content.lower()]


def test_one_pool(site, prefect, export, tmp_path):
    export({"UNEMP_TODAY": "2026-10-02"})
    site.release("2026-08")
    deploy(prefect, "--cpu-pool", "only")
    assert "pool only has no live worker" in diagnosis(prefect)["prefect"]
    with prefect.worker("only", tmp_path / "cpu", TALKATIVE):
        check(prefect)
        assert site.briefed() == ["2026-08"]
        assert set(site.smtp.logins) == {"postmaster"}
        (artifact,) = prefect.all("artifacts", flow_runs={"id": {"any_": newest(prefect)}})
        with urlopen(artifact["data"].split("](")[1].split(")")[0]) as page:
            assert page.read() == site.archive.read(site.archive.latest().run, "brief.html")

        before = site.stored(), len(site.smtp.messages)
        check(prefect)
        assert (site.stored(), len(site.smtp.messages)) == before
        assert (site.webhook.pings, site.notices()) == (2, [])
        assert diagnosis(prefect) == {}

        # From here on, each service quotes a secret in its refusal.
        site.release("2026-09")
        for source in (site.fred, site.bls):
            source.fail(403)
        assert "FRED did not deliver UNRATE" in check(prefect, ends="FAILED")
        site.bls.heal()
        site.fred.heal()
        site.smtp.refusals[BOB] = 451
        site.webhook.fail(400)
        assert "Address 2 of recipients" in check(prefect, ends="FAILED")
        site.smtp.refusals.clear()
        site.webhook.heal()
        check(prefect)
    assert site.briefed() == ["2026-08", "2026-09"]
    assert "FRED did not deliver" in site.notices()[0]
    assert "planted-fred-key" in repr(site.fred.requests)
    assert "planted-bls-key" in repr(site.bls.requests)
    assert b"Traceback" in (tmp_path / "cpu/worker.log").read_bytes()
    assert leaks(site, prefect, tmp_path) == []


def newest(prefect):
    return [max(prefect.runs_of(CHECK), key=lambda run: run["created"])["id"]]


def test_two_pools_that_share_only_the_store(site, prefect, export, tmp_path):
    export({"UNEMP_TODAY": "1980-01-11"})  # a short history makes a quick track record
    site.release("1979-11")
    deploy(prefect, "--cpu-pool", "checks", "--gpu-pool", "fits")
    far = tmp_path / "gpu"
    elsewhere = dict.fromkeys(["HOME", "TMPDIR", "PREFECT_HOME", "UNEMP_CACHE_DIR"], far)
    unset = dict.fromkeys(["UNEMP_STORE", "UNEMP_SMTP_URL", "UNEMP_TODAY", "UNEMP_RECIPIENTS"], "")
    with (
        prefect.worker("checks", tmp_path / "cpu", TALKATIVE),
        prefect.worker("fits", far, TALKATIVE | elsewhere | unset) as fitter,
    ):
        for _ in range(2):
            check(prefect)
        assert (site.briefed(), site.notices()) == (["1979-11"], [])
        assert [run["state_type"] for run in prefect.runs_of(FIT)] == ["COMPLETED"]
        assert any((far / "jax").iterdir())

        site.release("1979-12")
        run, store = prefect.start(CHECK), site.archive.store
        wait_for(lambda: "claim.json" in repr(store.keys("work")), "the fitting to begin", 600)
        kill(fitter)
        state = prefect.finish(run)
    assert state["type"] == "COMPLETED", state["message"]
    assert site.briefed() == ["1979-11", "1979-12"]
    assert ["its worker died" in text for text in site.notices()] == [True]
    assert sorted(run["state_type"] for run in prefect.runs_of(FIT)) == ["COMPLETED", "CRASHED"]
    assert store.keys("work") == []
    assert leaks(site, prefect, tmp_path) == []
