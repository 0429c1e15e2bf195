"""What a run stores, and when it stores nothing."""

import hashlib
import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import requests

from tests.job.rig import ANN, Analyst, contents, save, table
from tests.servers.fixtures import stores
from unemp.errors import DataError, SettingsError, SourceError, StoreError, UnempError
from unemp.job.analyse import recompute
from unemp.settings import load_settings


def opened(link):
    if link.startswith("http"):
        return requests.get(link, timeout=10).content
    return Path(link).read_bytes()


@stores("folder", "moto", "minio")
def test_a_second_run_is_unchanged_and_its_links_still_open(job):
    first, second = job(), job.on("2026-10-20")
    assert (first.status, second.status, len(job.analyst.calls)) == ("published", "unchanged", 1)
    assert first.brief == second.brief
    assert opened(second.files["html"]) == b"<p>2026-09 4.2 calm</p>"
    assert b"Subject: 2026-09" in opened(second.files["eml"])
    run = job.archive.latest().run
    assert run.folder.startswith("briefs/UNRATE/2026-09/")
    assert f"{run.folder}/brief.html".encode() in job.archive.store.read("index.html").content


def test_an_unchanged_run_writes_nothing_and_a_new_one_alters_no_old_folder(job, store_address):
    folder = job().files["folder"]
    store, run = contents(store_address), contents(folder)
    job()
    assert contents(store_address) == store
    assert job(seed=1).files["folder"] != folder
    assert job(seed=0).files["folder"] != folder
    assert contents(folder) == run


def test_the_manifest_tells_how_the_run_was_made(job):
    folder = Path(job(seed=7).files["folder"])
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["seed"], manifest["device"]) == (1, 7, "cpu")
    assert manifest["versions"] == {"unemp": "test"}
    assert manifest["settings"]["reach_level"] == 7.0
    assert manifest["input_hash"] == job.archive.latest().run.inputs
    assert manifest["diagnostics"] == {"fit": {"ess": 9}}
    assert set(manifest["timings"]) == {"analyse", "fit"}
    files = {name: got for name, got in contents(folder).items() if got is not True}
    del files["manifest.json"]
    assert manifest["files"] == {
        name: hashlib.sha256(got).hexdigest() for name, got in files.items()
    }


def test_a_run_can_be_recomputed_from_its_folder_alone(job):
    Path("mine").mkdir()
    for name in ("logo.png", "storms.csv", "mine/page.j2", "mine/unemp.toml"):
        Path(name).write_text(name)
    job.settings |= {"logo": "logo.png", "weather": ["storms.csv"], "templates": "mine"}
    job()
    folder = Path(job.on("2027-01-08", table("2026-12")).files["folder"])
    original = job.analyst.calls[-1]
    for name in ("logo.png", "storms.csv", "mine/page.j2", "data.csv"):
        Path(name).unlink()

    def checking(inputs, settings):
        options, context = inputs.options, inputs.context
        assert options.logo.read_text() == "logo.png"
        assert Path(options.weather[0]).read_text() == "storms.csv"
        assert contents(options.templates) == {"page.j2": b"mine/page.j2"}
        bare = {"logo": None, "weather": (), "templates": None}
        assert replace(options, **bare) == replace(original.options, **bare)
        assert context.last_history.digest() == original.context.last_history.digest()
        for name in ("last_brief", "level", "record", "next_report"):
            assert getattr(context, name) == getattr(original.context, name) is not None
        return Analyst()(inputs, settings)

    edition = recompute(folder, load_settings(), checking)
    assert edition.files["brief.json"] == (folder / "brief.json").read_bytes()


@pytest.mark.parametrize("setting", ["logo", "templates", "provider_file", "weather"])
def test_the_content_of_a_named_file_is_an_input(job, store_address, setting):
    Path("mine").mkdir()
    file = Path("mine/file.css")
    job.settings[setting] = "mine" if setting == "templates" else str(file)
    for text, status in (("Acme", "published"), ("Acme", "unchanged"), ("Bcme", "published")):
        file.write_text(text)
        assert job().status == status
    assert (b"Acme" in contents(store_address).values()) == (setting != "provider_file")


def test_going_stale_is_an_input(job):
    job()
    assert job.on("2026-12-14").status == "unchanged"
    assert job.on("2026-12-15").brief["stale"]
    assert job.on("2026-12-16").status == "unchanged"


def test_a_brief_is_compared_with_the_last_one_mailed_from_other_data(job):
    job()
    assert (job.context.last_brief, job.context.level, job.context.record) == (None, None, None)
    job.on("2026-10-09", table(rate=4.3))
    job.on("2026-11-06", table("2026-10", 4.5))
    job(seed=1)
    for inputs in job.analyst.calls[1:]:
        assert inputs.context.last_brief["rate"] == inputs.context.last_history.rate.iloc[-1] == 4.2
    assert job.context.record == b"record to 2026-10"


def test_another_series_under_the_same_name_inherits_nothing(job):
    job()
    job.on("2026-11-06", table("2026-10") + 2)
    assert (job.context.last_brief, job.context.level, job.context.record) == (None, None, None)


def test_a_series_name_cannot_leave_the_store(job, store_address, tmp_path):
    data = table()[["UNRATE"]].set_axis(["../../<b>Côte"], axis=1)
    folder = Path(job.on("2026-10-02", data).files["folder"])
    assert folder.parents[2] == Path(store_address, "briefs")
    assert {path.name for path in tmp_path.iterdir()} == {"data.csv", "store"}


@pytest.mark.parametrize(
    "flags",
    [
        {"source": ["sample"]},
        {"through": "2026-08"},
        {"as_of": date(2026, 9, 15)},
        {"what_if": {"2026-10": 4.6}},
        {"dry_run": True},
    ],
    ids=lambda flags: next(iter(flags)),
)
def test_a_trial_leaves_the_live_briefs_and_their_readers_alone(job, store_address, smtp, flags):
    job()
    live = contents(store_address)
    job.analyst.level = "warning"
    flags = flags | {"recipients": ANN, "operators": ANN}
    assert [job(**flags).status for _ in range(2)] == ["published", "unchanged"]
    after = contents(store_address)
    assert {key: after[key] for key in after if not key.startswith("trials")} == live
    assert smtp.messages == []
    reads_live = "what_if" in flags or "dry_run" in flags
    assert job.context.record == (b"record to 2026-09" if reads_live else None)


def test_trials_share_a_track_record_only_forwards_and_on_the_same_data(job):
    job(through="2026-07")
    job(through="2026-08")
    assert job.context.record == b"record to 2026-07"
    job(through="2026-06")
    assert job.context.record is None
    revised = table()
    revised.loc["2019-01", "UNRATE"] = 9
    job(source=[save(revised, "other.csv")], through="2026-08")
    assert job.context.record is None
    job()
    assert job.context.record is None


@pytest.mark.parametrize("shorter", [table("2026-08", years=20), table("2026-10", years=8)])
def test_a_history_cut_short_replaces_nothing(job, store_address, shorter):
    job.on("2026-10-02", table(years=20))
    before = contents(store_address)
    with pytest.raises(SourceError, match="cut short"):
        job.on("2026-11-06", shorter)
    assert contents(store_address) == before


def csv(*rows):
    return "\n".join(["observation_date,UNRATE", *rows])


MONTHS = [f"{month}-01,4.2" for month in table().index]
BAD_FILES = {
    "no such file": None,
    "empty": "",
    "quarterly": csv(*MONTHS[::3]),
    "over 100": csv(*MONTHS, "2026-10-01,104"),
    "negative": csv(*MONTHS, "2026-10-01,-1"),
    "two values": csv(*MONTHS, "2026-09-01,4.3"),
    "too short": csv(*MONTHS[-10:]),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_bad_input_gets_one_line_and_leaves_the_store_as_it_was(job, store_address, fault):
    if BAD_FILES[fault] is not None:
        Path("bad.csv").write_text(BAD_FILES[fault])
    for _ in ("on no store", "on a store in use"):
        before = contents(store_address)
        with pytest.raises(UnempError) as caught:
            job(source=["bad.csv"], today=date(2026, 11, 6))
        assert "\n" not in str(caught.value)
        assert contents(store_address) == before
        job()


def test_input_that_fails_only_in_the_fitting_leaves_no_folder_either(job):
    def refusing(inputs, settings):
        raise DataError("The provider's file has no column of months.")

    job.analyst = refusing
    with pytest.raises(DataError):
        job(store="new/store")
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("flags", "error", "words"),
    [
        ({"store": "data.csv/store"}, StoreError, "cannot be written"),
        ({"to": (ANN,)}, SettingsError, "UNEMP_SMTP_URL"),
        ({"recipients": ANN}, SettingsError, "UNEMP_SMTP_URL"),
        ({"to": ("ann",)}, SettingsError, "not a mail address"),
        ({"logo": "absent.png"}, SettingsError, "no absent.png"),
    ],
)
def test_what_cannot_work_fails_before_the_fitting(job, store_address, flags, error, words):
    with pytest.raises(error, match=words):
        job(**flags)
    assert (job.analyst.calls, contents(store_address)) == ([], None)
