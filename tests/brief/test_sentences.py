"""The rules that turn numbers into sentences."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.brief.prose import (
    change,
    first_screen,
    news,
    next_month,
    outlook,
    rules,
    sources,
    track_record,
)
from unemp.brief.prose import formats as say
from unemp.brief.prose.compose import compose, compose_preview
from unemp.brief.sections.change import Change, Part
from unemp.brief.sections.figures import Spread
from unemp.brief.sections.next_month import Outcome
from unemp.brief.sections.release import Revision
from unemp.brief.sections.seasonal import Seasonal
from unemp.brief.sections.track_record import Call
from unemp.signals.rules import Reading


def vary(value, **changes):
    """A copy with other fields. `odds__previous=x` reaches into a section."""
    for path, new in changes.items():
        name, _, inner = path.partition("__")
        value = replace(
            value, **{name: vary(getattr(value, name), **{inner: new}) if inner else new}
        )
    return value


@pytest.fixture
def live(brief):
    calm = {"alert__level": "calm", "alert__surprise": False, "change__against": "brief"}
    return vary(brief, sample=False, odds__probability=0.144, odds__previous=0.106, **calm)


@given(st.floats(0, 1))
def test_a_chance_is_never_certain(probability):
    assert say.chance(probability) not in ("0%", "100%")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (say.chance(0.004), "under 1%"),
        (say.chance(0.006), "1%"),
        (say.chance(0.996), "over 99%"),
        (say.number(-0.001), "0.00"),
        (say.signed(-2), "\N{MINUS SIGN}2"),
        (say.jobs(-20_470), "a loss of 20.5 million"),
        (say.jobs(72, unit=True), "a gain of 72,000 jobs"),
        (say.jobs(0), "no change"),
        (say.count(1, "year"), "one year"),
        (say.listed("abc"), "a, b and c"),
        (say.recent_month("2025-12", "2026-01"), "December"),
        (say.recent_month("2025-01", "2026-01"), "January 2025"),
    ],
)
def test_formats(written, expected):
    assert written == expected


NEWS = "Unemployment 4.2% in September"
ODDS = "recession odds 14%, up 3"


@pytest.mark.parametrize(
    ("changes", "subject"),
    [
        ({}, f"{NEWS}; {ODDS}"),
        ({"odds__previous": 0.136}, f"{NEWS}; recession odds 14%, unchanged"),
        ({"odds__previous": 0.146}, f"{NEWS}; recession odds 14%, down 1"),
        ({"odds__previous": 0.136, "change__against": "rebuilt"}, f"{NEWS}; recession odds 14%"),
        ({"odds__previous": None}, f"{NEWS}; recession odds 14%"),
        ({"alert__level": "watch"}, f"Watch: {NEWS}; {ODDS}"),
        ({"alert__surprise": True}, f"{NEWS}, a surprise; {ODDS}"),
        ({"change__month": "2026-09"}, f"Update: {NEWS}; {ODDS}"),
        ({"adjusted": True}, f"Unemployment 4.2% (seasonally adjusted) in September; {ODDS}"),
        ({"sample": True}, f"[Sample data] {NEWS}; {ODDS}"),
        ({"stale": True}, f"[Stale data] {NEWS} 2026; {ODDS}"),
        ({"look_back": "through"}, f"[Look back] {NEWS} 2026; {ODDS}"),
    ],
)
def test_the_subject_carries_the_news(live, changes, subject):
    assert news.subject(vary(live, **changes)) == subject


@pytest.mark.parametrize(
    ("against", "previous", "ending", "detail"),
    [
        ("brief", 0.11, "up 3 points", "Up from 11%."),
        ("brief", 0.14, "unchanged", "Unchanged from 14%."),
        ("rebuilt", 0.11, "against 11% on August's data", "11% on August's data."),
        ("rebuilt", 0.14, "the same as on August's data", "14% on August's data."),
        ("actual", 0.11, "against 11% without the assumption", "11% without the assumption."),
    ],
)
def test_odds_that_no_reader_saw_are_named_for_what_they_are(
    live, against, previous, ending, detail
):
    varied = vary(live, change__against=against, odds__previous=previous)
    assert news.odds_sentence(varied).endswith(f"is 14%, {ending}.")
    assert first_screen.tiles(varied)[1].details[0] == detail


def test_only_what_is_not_todays_news_has_a_caution(live):
    assert news.cautions(live) == ()
    odd = vary(live, sample=True, stale=True, release__unfamiliar=True)
    assert [x.label for x in news.cautions(odd)] == ["Sample data.", "Stale data.", "Take care."]
    assert [x.label for x in news.cautions(vary(live, change__month=live.month))] == ["Update."]


@pytest.mark.parametrize(
    ("before", "month", "verb"),
    [
        (4.1, "2026-08", "rose to"),
        (4.3, "2026-08", "fell to"),
        (4.2, "2026-08", "held at"),
        (4.23, "2026-08", "held at"),
        (4.2, "2026-07", "was"),  # nobody knows that it held through a gap
    ],
)
def test_the_heading_says_how_the_rate_moved(live, before, month, verb):
    varied = vary(live, release__previous_rate=before, release__previous_month=month)
    assert news.heading(varied) == f"Unemployment {verb} 4.2% in September 2026"


def test_revisions_name_the_latest_months_and_count_the_rest(live):
    revised = tuple(Revision(f"2026-0{month}", 4.0, 4.1) for month in range(4, 9))
    assert first_screen.revisions(vary(live, release__revisions=revised)) == (
        "Revised: August from 4.0% to 4.1%, July from 4.0% to 4.1% and three earlier months."
    )
    unrevised = vary(live, release__revisions=())
    assert first_screen.revisions(unrevised) == "No earlier rate was revised."
    assert first_screen.revisions(live) == ""  # there was nothing to compare with


@pytest.mark.parametrize(
    ("level", "previous", "odds", "sahm", "reason"),
    [
        ("calm", None, 0.1, False, "The odds are under 30%, where a watch begins."),
        ("calm", "calm", 0.298, False, "The odds are just under 30%, where a watch begins."),
        ("watch", "calm", 0.3, False, "The odds are 30% or more. It was calm."),
        ("watch", None, 0.1, True, "The Sahm rule is triggered, though the odds are under 30%."),
        ("watch", "watch", 0.25, False, "It holds until the odds fall under 20%."),
        ("warning", "warning", 0.45, True, "It holds until the odds fall under 40%."),
        ("warning", "warning", None, False, "It stays as it was until there are odds again."),
    ],
)
def test_the_alert_level_has_its_reason(live, level, previous, odds, sahm, reason):
    readings = {"sahm": replace(live.rules["sahm"], triggered=sahm)}
    varied = vary(live, alert__level=level, alert__previous=previous, odds__probability=odds)
    assert first_screen.level_reason(vary(varied, rules=readings)) == reason


@pytest.mark.parametrize(
    ("points", "sentence"),
    [
        ((0, 0, 0), "Nothing moved them by as much as a point."),
        ((0, 1, 0), "Payrolls raised them by 1 point."),
        (
            (-4, 1, 5),
            "Refitting the model raised them by 5 points; jobless claims lowered them by 4.",
        ),
        (
            (-3, 1, -2),
            "Jobless claims lowered them by 3 points; refitting the model lowered them by 2.",
        ),
        ((-2, 2, 0), "On balance unchanged: payrolls raised them by 2 points; jobless claims"),
    ],
)
def test_the_largest_reasons_for_a_move_come_first(live, points, sentence):
    causes = zip(("ICSA", "PAYEMS", "refitting"), points, strict=True)
    parts = tuple(Part(cause, whole / 100, whole) for cause, whole in causes)
    moved = Change("brief", "2026-08", "2026-09-04", 0.2, 0.2 + sum(points) / 100, parts)
    assert change.why_in_short(vary(live, change=moved)).startswith(sentence)


@pytest.mark.parametrize(
    ("lowest", "triggered", "words"),
    [
        (4.7, False, "A rate of 4.7% or more would trigger the Sahm rule"),
        (4.0, True, "A rate of 4.0% or more would keep the Sahm rule triggered"),
        (0.0, True, "would stand triggered whatever the rate"),
        (None, False, "No rate could trigger"),
    ],
)
def test_the_print_that_would_trigger_sahm(live, lowest, triggered, words):
    varied = vary(live, rules={"sahm": replace(live.rules["sahm"], triggered=triggered)})
    assert words in next_month.sahm_trigger(varied, vary(live.next_month, sahm_print=lowest))


@pytest.mark.parametrize(("lowest", "explained"), [(0.08, True), (0.07, False)])
def test_higher_odds_beside_a_lower_rate_are_explained(live, lowest, explained):
    rows = (Outcome(None, 4.0, 0.3, 4.0, lowest), Outcome(4.1, None, 0.7, 4.2, 0.07))
    note = next_month.odds_note(live, vary(live.next_month, outcomes=rows))
    assert "its most likely one" in note
    assert ("A sharp fall" in note) is explained


@pytest.mark.parametrize(
    ("value", "triggered", "status", "place"),
    [
        (0.1, False, "0.10 away", "0.10 short of its trigger"),
        (0.198, False, "On the edge", "on the edge of its trigger"),
        (0.202, True, "Triggered", "just enough to trigger it"),
        (0.5, True, "Triggered", "0.30 past its trigger"),
    ],
)
def test_a_rule_says_how_far_it_is_from_its_trigger(live, value, triggered, status, place):
    reading = Reading("sos", "SOS indicator", 0.2, value, "2026-09-19", triggered, 0.2 - value)
    varied = vary(live, rules={"sos": reading})
    assert rules.table(varied).rows == (("SOS", f"{value:.2f}", "0.20", status),)
    assert rules.section(varied).points[0].endswith(f"the week to 19 September 2026, {place}.")


def test_what_was_late_or_failed_to_download_is_named_with_the_sources_notices(live):
    notice = "A notice that a source requires."
    varied = vary(live, provenance__unavailable=("GS10",), provenance__notices=(notice,))
    assert sources.missing(varied)[:3] == [
        "There is no rate for October 2025. Averages leave the gap out.",
        "The data on jobless claims end early, so the model estimates the months since.",
        "The download failed for the 10-year yield (GS10).",
    ]
    assert notice in compose(varied, None).footer
    assert notice in compose_preview(varied, None).footer


def test_the_odds_over_time_end_with_this_briefs_own(live):
    earlier = {f"2025-{month:02}": 0.05 for month in range(1, 13)} | {"2026-09": 0.9}
    varied = vary(live, track_record__probabilities={"2015-01": 0.8} | earlier)
    assert track_record.recent_odds(varied) == earlier | {"2026-09": 0.144}
    (said,) = track_record.history_section(varied).paragraphs
    assert said.startswith("The odds are at their highest since at least January 2025.")
    (said,) = track_record.history_section(vary(varied, odds__probability=0.01)).paragraphs
    assert said.startswith("Since January 2025 the odds peaked at 5%, in December 2025.")


def test_nber_is_quoted_only_as_far_as_the_data_go(live):
    assert "latest month of NBER-dated recession is April 2020" in rules.nber(live)
    within = vary(live, past__recessions=(("2026-05", "2026-09"),))
    assert rules.nber(within) == "With hindsight, NBER dates a recession from May 2026."
    assert rules.nber(vary(live, past__recessions=())) == ""


def test_the_seasonal_check_warns_only_of_an_unusual_gap(live):
    usual = Seasonal("2026-08", 0.1, -0.001, 0.16, flagged=False, drifting=False)
    moves, verdict = next_month.seasonal_section(vary(live, seasonal=usual)).paragraphs
    assert "has risen 0.1 points" in moves
    assert "it has not moved" in moves
    assert "nothing unusual" in verdict
    odd = vary(live, seasonal=replace(usual, flagged=True, drifting=True))
    verdict = next_month.seasonal_section(odd).paragraphs[1]
    assert "with care" in verdict
    assert "has shifted more than usual" in verdict


def test_the_long_range_stands_beside_its_precedent(live):
    chances = {"linear": 0.33, "tanh": 0.26, "logit": None}
    far = vary(live.long_range, p_reach=chances, precedent_hits=30, precedent_starts=120)
    section = outlook.long_range_section(vary(live, long_range=far))
    assert "reaches 7% within eight years is 26% to 33%" in section.paragraphs[0]
    assert "25% of the time: from 30 of 120 months" in section.paragraphs[0]
    assert [row[1] for row in section.table.rows] == ["33%", "26%", "Fit failed", "25%"]
    assert "never happened: from 0 of 120" in outlook.precedent(vary(far, precedent_hits=0))
    assert outlook.reach(vary(live, rate=14.8)).startswith("The rate is already 7% or more.")


def test_only_a_lopsided_range_is_called_so():
    assert outlook.lopsided(Spread("2027-09", 4, 3, 3.4, 4, 4, 4, 5.6, 6))
    assert not outlook.lopsided(Spread("2027-09", 4, 3, 3.4, 4, 4, 4, 4.7, 6))


@pytest.mark.parametrize(
    ("leads", "words", "notice"),
    [
        ((7, 13, 0, None), "two in time, been late for one and missed one.", "7 to 13 months"),
        ((1,), "would have warned of one in time.", "one month"),
        ((None, None), "warned of none in time and missed two.", ""),
        ((), "No recession has begun in the record since 2019.", ""),
    ],
)
def test_the_record_owns_its_misses(live, leads, words, notice):
    record = vary(live.track_record, calls=tuple(Call("2020-03", lead) for lead in leads))
    assert track_record.warnings(record, "recession").endswith(words)
    assert track_record.notice(record).partition("came ")[2] == (notice and f"{notice} ahead.")


def test_a_warning_that_did_not_last_is_owned(live):
    record = vary(live.track_record, calls=(Call("2008-01", 13, lapsed=True),))
    assert track_record.notice(record).endswith("but one had ended again before the start.")


SHORT, LONG = ("2002-04", "2002-04"), ("2023-05", "2024-12")


@pytest.mark.parametrize(
    ("alarms", "undecided", "words"),
    [
        ((), (), "no false alarms"),
        ((SHORT,), (LONG,), "one false alarm, in April 2002, and one warning too recent to judge"),
        (
            (("2025-01", "2026-09"),),
            (),
            "one false alarm so far, counting the warning that has stood since January 2025",
        ),
        ((SHORT, LONG), (), "two false alarms, the latest from May 2023 to December 2024"),
    ],
)
def test_the_record_dates_its_latest_false_alarm(live, alarms, undecided, words):
    record = vary(live.track_record, false_alarms=alarms, undecided=undecided)
    assert track_record.false_alarms(record) == f"It gave {words}."


@pytest.mark.parametrize(("alarm", "owned"), [(LONG, True), (SHORT, False)])
def test_a_peak_that_was_a_false_alarm_is_called_one(live, alarm, owned):
    odds = {f"2024-{month:02}": 0.9 for month in range(1, 13)}
    varied = vary(live, track_record__probabilities=odds, track_record__false_alarms=(alarm,))
    assert (
        "That was a false alarm." in track_record.history_section(varied).paragraphs[0]
    ) is owned


def test_the_record_says_so_when_a_rival_did_better(live):
    scores = {"headline": 0.12, "base_rate": 0.24, "probit": 0.1}
    assert track_record.skill(vary(live.track_record, brier=scores)) == (
        "The error of the odds was 50% below that of always quoting the long-run average and "
        "20% above that of the yield curve alone."
    )
