"""Who gets what, and when."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.job.rig import ANN, BOB, CAT, OPS, table
from unemp.job import plan
from unemp.job.policy import is_eve, usual_report_day


@pytest.fixture(autouse=True)
def audience(job, smtp):
    job.settings |= {"recipients": ANN, "alert_recipients": BOB, "operators": OPS}


def test_each_person_gets_a_message_of_their_own(job, smtp):
    job(recipients=f"{ANN}, Ann <{ANN.upper()}>, {BOB}", to=(CAT, ANN))
    assert sorted(smtp.envelopes) == [[ANN], [BOB], [CAT]]
    (message,) = smtp.to(BOB)
    assert ANN not in message.as_string()
    assert message.get_body(["html"]).get_content().strip() == "<p>html</p>"
    assert len({message["Message-ID"] for message in smtp.messages}) == 3


def test_a_new_setting_or_version_resends_nothing(job, smtp, monkeypatch):
    job()
    job.analyst.level = "warning"
    assert job(watch_at=0.01, warning_at=0.02).status == "published"
    monkeypatch.setattr("unemp.job.inputs.code_digest", lambda: "newer")
    assert job(watch_at=0.01, warning_at=0.02).status == "published"
    assert smtp.envelopes == [[ANN]]


def test_a_late_comer_gets_the_current_brief_alone(job, smtp):
    job()
    job.on("2026-11-06", table("2026-10", 4.4))
    job.on("2026-11-09", table("2026-10", 4.5))
    assert job(recipients=f"{ANN},{CAT}").status == "unchanged"
    assert smtp.subjects(CAT) == ["2026-10 4.5 calm"]
    assert smtp.subjects(ANN) == ["2026-09 4.2 calm", "2026-10 4.4 calm"]


def test_within_a_month_only_a_rise_in_the_level_is_mailed(job, smtp, webhook):
    for week, level in enumerate(["calm", "calm", "watch", "calm", "watch", "warning", "watch"]):
        job.analyst.level = level
        assert job.on(f"2026-10-1{week}", table(rate=5.0 + week)).status == "published"
    alerts = ["2026-09 7.0 watch", "2026-09 10.0 warning"]
    assert smtp.subjects(ANN) == ["2026-09 5.0 calm", *alerts]
    assert smtp.subjects(BOB) == [text.splitlines()[0] for text in webhook.texts] == alerts
    assert job.archive.latest().run.level == "watch"


def test_a_report_is_an_alert_if_the_level_changed_or_the_print_surprised(job, smtp):
    months = {
        "2026-04": ("calm", False),
        "2026-05": ("calm", True),
        "2026-06": ("watch", False),
        "2026-07": ("watch", False),
        "2026-08": ("calm", False),
    }
    for month, (job.analyst.level, job.analyst.surprise) in months.items():
        job.on(f"2026-{int(month[5:]) + 1:02}-05", table(month))
    assert [subject[:7] for subject in smtp.subjects(ANN)] == list(months)
    assert [subject[:7] for subject in smtp.subjects(BOB)] == ["2026-05", "2026-06", "2026-08"]


def test_two_months_at_once_after_a_skipped_one_give_one_brief_however_late(job, smtp):
    job.on("2026-06-05", table("2026-05"))
    late = table("2026-08")
    late.loc["2026-06", "UNRATE"] = np.nan
    job.on("2026-12-01", late)
    job.on("2026-12-02")
    assert smtp.subjects(ANN) == ["2026-05 4.2 calm", "2026-08 4.2 calm stale"]


def test_stale_data_on_a_first_run_go_only_to_a_typed_address(job, smtp, webhook):
    job.analyst.level = "warning"
    job.on("2027-01-04", to=(CAT,))
    job.on("2027-01-05")
    assert sorted(smtp.envelopes) == [[CAT], [OPS]]
    assert ["overdue" in text for text in webhook.texts] == [True]
    job.on("2027-01-08", table("2026-12"))
    assert smtp.subjects(ANN) == ["2026-12 4.2 warning"]


def test_a_trial_goes_once_to_a_typed_address_and_the_live_brief_still_follows(job, smtp):
    for _ in range(2):
        job(through="2026-09", to=(ANN,))
    job(dry_run=True, to=(CAT,))
    job(what_if={"2026-10": 4.6}, to=(CAT,))
    assert smtp.envelopes == [[ANN]]
    job()
    assert len({message["Message-ID"] for message in smtp.to(ANN)}) == 2


def test_the_preview_goes_once_on_the_eve_from_the_freshest_run(job, smtp):
    job.settings["preview_recipients"] = CAT
    job.on("2026-12-04", table("2026-11"))
    job.on("2027-01-06", table("2026-11", 4.3))
    assert smtp.to(CAT) == []
    for day in ("2027-01-07", "2027-01-07", "2027-01-08"):
        job.on(day)
    assert smtp.subjects(CAT) == ["preview after 2026-11 4.3 calm"]
    assert len(smtp.to(ANN)) == 1


def test_without_a_calendar_the_preview_goes_by_the_usual_day(job, smtp):
    for day, count in (("2024-09-06", 0), ("2024-10-02", 0), ("2024-10-03", 1)):
        job.on(day, table("2024-08"), preview_recipients=CAT)
        assert len(smtp.to(CAT)) == count


@pytest.mark.parametrize("day", ["2014-07-03", "2020-07-02", "2025-07-03", "2024-07-05"])
def test_the_usual_day_gives_way_to_independence_day(day):
    assert usual_report_day(pd.Period(day, "M") - 1) == date.fromisoformat(day)


def test_on_the_day_of_a_report_the_next_one_is_next_months(job):
    job.on("2027-01-08", table("2026-11"))
    assert job.context.next_report == "2027-01-08"
    job.on("2027-01-08", table("2026-12"))
    assert job.context.next_report == "2027-02-05"


def test_the_eve_of_a_monday_is_friday():
    days = [day for day in range(1, 12) if is_eve(date(2027, 1, day), date(2027, 1, 11))]
    assert days == [8, 9, 10]


def test_a_missing_report_is_told_to_the_operator_once(job, smtp, webhook):
    job()
    job.on("2026-11-15")
    assert smtp.to(OPS) == []
    for day in ("2026-11-16", "2026-11-17", "2026-12-20"):
        job.on(day)
    (message,) = smtp.to(OPS)
    assert "overdue" in message.get_content()
    assert (len(webhook.texts), len(smtp.to(ANN)), webhook.pings) == (1, 1, 5)


def test_a_failed_fit_is_told_to_the_operator_and_raises_no_alert(job, smtp):
    job.analyst.level, job.analyst.failures = None, ("The headline fit failed.",)
    assert job().notes == ["The headline fit failed."]
    job.on("2026-10-09", table(rate=4.3))
    assert sorted(smtp.envelopes) == [[ANN], [OPS]]


def lagging(name):
    data = table("2026-10", years=78)
    data.loc["2026-09", "UNRATE"] = 4.2
    data.loc["2026-10", name] = np.nan
    return data


@pytest.mark.parametrize("name", ["PAYEMS", "UNRATE"])
def test_a_report_is_not_briefed_half_updated(job, smtp, fred, name):
    job()
    fred.monthly = lagging(name)
    outcome = job.on("2026-11-06")
    assert (outcome.status, outcome.brief["month"]) == ("unchanged", "2026-09")
    assert name in outcome.notes[0]
    assert job().status == "unchanged"
    fred.monthly = table("2026-10", years=78)
    assert job().status == "published"
    assert [subject[:7] for subject in smtp.subjects(ANN)] == ["2026-09", "2026-10"]


def test_half_a_report_is_not_held_for_ever(job, smtp, fred, monkeypatch):
    job()
    fred.monthly = lagging("PAYEMS")
    assert job.on("2026-11-06").status == "unchanged"
    monkeypatch.setattr(plan, "PATIENCE", 0)
    assert job().brief["month"] == "2026-10"


def test_payrolls_without_a_household_survey_refresh_the_next_day(job, smtp, fred):
    job()
    fred.monthly = lagging("UNRATE")
    assert [job.on(day).status for day in ("2026-11-06", "2026-11-09")] == [
        "unchanged",
        "published",
    ]
    fred.monthly = table("2026-10", years=78)
    assert job().brief["month"] == "2026-10"  # without a wait for payrolls, which are in
    assert len(smtp.to(ANN)) == 2


def test_a_first_run_or_a_file_is_never_held(job, fred):
    fred.monthly = lagging("PAYEMS")
    assert job.on("2026-11-06").brief["month"] == "2026-10"
    job.settings["store"] = "another"
    job.on("2026-10-02", table(years=78))
    assert job.on("2026-11-06", lagging("PAYEMS")).brief["month"] == "2026-10"


def test_a_thinner_download_does_not_replace_a_fuller_one(job, smtp, fred):
    job()
    fred.monthly = fred.monthly[["UNRATE"]]
    assert [job().status for _ in range(2)] == ["unchanged", "unchanged"]
    (message,) = smtp.to(OPS)
    assert "gave less" in message.get_content()
