"""`unemp run` and its settings, as a user meets them."""

import json
import re
from pathlib import Path

import pytest

from tests.commands import refusal, unemp
from tests.conftest import ROOT
from tests.job.rig import ANN, BOB, Job
from unemp.cli.run import prefect_api
from unemp.errors import SettingsError
from unemp.job.order import parse_day, parse_what_if
from unemp.settings import Settings, load_settings


def test_an_unchanged_run_mails_prints_json_and_imports_nothing_heavy(smtp):
    Job("store", source=["sample"])()
    arguments = "run", "--source", "sample", "--store", "store", "--to", f"{ANN},{BOB}", "--json"
    result = unemp(*arguments, UNEMP_TODAY="2026-10-20", PYTHONPROFILEIMPORTTIME=1)
    answer = json.loads(result.stdout)
    assert (result.returncode, answer["status"], answer["month"]) == (0, "unchanged", "2026-09")
    assert all(Path(link).exists() for link in answer["files"].values())
    assert smtp.envelopes == [[ANN], [BOB]]
    imported = set(re.findall(r"\| +(\w+)", result.stderr))
    assert "pandas" in imported
    assert not imported & {"jax", "matplotlib", "prefect", "boto3", "scipy"}


def test_a_folder_that_cannot_be_written_gets_one_line():
    Path("file").touch()
    assert "cannot be written" in refusal(unemp("run", "--source", "sample", "--store", "file/x"))


def test_assumed_prints_are_read_as_people_type_them():
    assert parse_what_if(["2026-10=4.6", " 2026-11 = 5% "]) == {"2026-10": 4.6, "2026-11": 5.0}


@pytest.mark.parametrize(
    "texts",
    [
        ["4.6"],
        ["2026-13=4"],
        ["2026-10=4,6"],
        ["2026-10=0"],
        ["2026-10=nan"],
        ["2026-10=4", "2026-10=5"],
    ],
)
def test_a_doubtful_assumed_print_is_refused(texts):
    with pytest.raises(SettingsError):
        parse_what_if(texts)


def test_a_month_is_not_a_day():
    with pytest.raises(SettingsError, match="YYYY-MM-DD"):
        parse_day("2024-09")


def test_flags_win_over_variables_which_win_over_the_file(export):
    Path("unemp.toml").write_text('seed = 1\nreach_years = 1\ntitle = "File"')
    export({"UNEMP_SEED": 2, "UNEMP_REACH_YEARS": 2})
    settings = load_settings(seed=3, title=None)
    assert (settings.seed, settings.reach_years, settings.title) == (3, 2, "File")


@pytest.mark.parametrize(
    ("toml", "variables", "words"),
    [
        ("recipient = 'planted'", {}, "Did you mean recipients"),
        ("", {"UNEMP_SMTP": "planted"}, "Did you mean smtp_url"),
        ("smtp_url = planted", {}, "unemp.toml cannot be read"),
        ("", {"UNEMP_WEBHOOK_URL": "planted.example/x"}, "webhook_url: it must start with"),
        ("watch_at = 0.6", {}, "watch_at must not be above"),
        ("", {"UNEMP_DEVICE": "tpu"}, "device"),
    ],
)
def test_a_bad_setting_is_named_but_not_quoted(export, toml, variables, words):
    Path("unemp.toml").write_text(toml)
    export(variables)
    with pytest.raises(SettingsError, match=words) as caught:
        load_settings()
    assert "planted" not in str(caught.value)


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in manual] == []


def test_a_prefect_api_is_found_in_a_variable_or_the_active_profile(export, tmp_path):
    export({"PREFECT_HOME": tmp_path})
    assert prefect_api() is None
    profiles = 'active = "{}"\n[profiles.a]\n[profiles.b]\nPREFECT_API_URL = "http://b.test/api"'
    for active, url in (("a", None), ("b", "http://b.test/api")):
        Path("profiles.toml").write_text(profiles.format(active))
        assert prefect_api() == url
    export({"PREFECT_API_URL": ""})
    assert prefect_api() is None
