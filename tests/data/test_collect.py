import io
import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import refusal, unemp
from unemp.cli.data import data
from unemp.data import inputs
from unemp.data.history import History
from unemp.data.table import monthly_means
from unemp.errors import DataError, SettingsError
from unemp.job.collect import collect
from unemp.job.panel import collect_panel
from unemp.settings import load_settings


def from_sources(*sources, **flags):
    return load_settings(source=sources, **flags)


def saved(table, name="rates.csv"):
    table.to_csv(name, index_label="date")
    return name


def weeks(first, values):
    return pd.Series(values, pd.date_range(first, periods=len(values), freq="7D"), name="ICSA")


def test_the_sample_is_read_whole_with_its_gap(sample):
    history = collect(from_sources("sample"))
    assert history.digest() == sample.digest()
    assert history.sample
    assert np.isnan(history.rate["2025-10"])
    assert str(history.origin) == "2026-09"


def test_through_ignores_later_months():
    history = collect(from_sources("sample"), through="2019-12")
    assert str(history.monthly.index[-1]) == "2019-12"
    with pytest.raises(SettingsError, match="YYYY-MM"):
        collect(from_sources("sample"), through="12/2019")


def test_a_later_source_replaces_a_series_whole_and_adds_others(sample):
    own = pd.DataFrame({"UNRATE": sample.rate["2010":"2019"] + 1, "KENT": 5.0})
    history = collect(from_sources("sample", saved(own)))
    assert history.rate.equals(own["UNRATE"])
    assert history.has("KENT")
    assert history.monthly["PAYEMS"].equals(sample.monthly["PAYEMS"])


def test_weeks_give_their_complete_months_and_keep_the_earlier_ones(sample):
    # The last Saturday of June, all four of July, all five of August, and one of September.
    recent = weeks("2026-06-27", [9.0, 1, 2, 3, 4, 10, 20, 30, 40, 50, 9])
    history = collect(from_sources("sample", saved(recent)))
    claims = history.monthly["ICSA"]
    assert claims[:"2026-06"].equals(sample.monthly["ICSA"][:"2026-06"])
    np.testing.assert_array_equal(claims["2026-07":], [2.5, 30, np.nan])
    assert list(history.weekly["ICSA"]) == list(recent)


def test_a_month_that_lacks_a_week_has_no_mean():
    assert list(monthly_means(weeks("2026-07-04", [1, np.nan, 3, 4, 5, 5, 5, 5, 5]))) == [5]


def test_the_series_is_the_one_named_or_the_only_one(sample):
    two = pd.DataFrame({"Kent": sample.rate, "Cook": sample.rate})
    assert collect(from_sources(saved(two[["Kent"]]))).series == "Kent"
    assert collect(from_sources(saved(two), series="cook")).series == "Cook"
    with pytest.raises(DataError, match=r"several series.*Kent, Cook.*--series"):
        collect(from_sources(saved(two)))
    with pytest.raises(DataError, match="no series CAUR"):
        collect(from_sources(saved(two), series="CAUR"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rate: rate.mask(rate.index == "2015-03", 140), "140 in 2015-03"),
        (lambda rate: rate.mask(rate.index == "2015-03", -1), "between 0 and 100"),
        (lambda rate: rate.mask(rate.index == "2015-03", 0), "leave a missing month empty"),
        (lambda rate: rate / 100, r"0.036 may be a fraction \(3.6 percent\)"),
        (lambda rate: rate.mask(rate.index == "2015-03", 0.054), "mixes fractions with percents"),
        (lambda rate: rate.mask(rate.index == "2015-03", 54), "54 in 2015-03.*decimal point"),
        (lambda rate: rate[-59:], "too short: 59 months"),
        (lambda rate: rate.rename({rate.index[-1]: pd.Period("2091-12")}), "2091-12.*future"),
        (lambda rate: rate.set_axis(rate.index + 1200), "2119-12.*future"),
    ],
)
def test_what_is_no_rate_is_refused_unless_any_series_will_do(sample, spoil, message):
    decade = sample.rate["2010":"2019"]
    assert len(collect(from_sources(saved(decade))).rate) == 120
    settings = from_sources(saved(spoil(decade)))
    with pytest.raises(DataError, match=message):
        collect(settings)
    assert collect(settings, rate=False).rate.count() == len(spoil(decade))


def test_stale_means_over_75_days_after_the_last_month(sample):
    assert not replace(sample, as_of=date(2026, 12, 14)).stale
    assert replace(sample, as_of=date(2026, 12, 15)).stale


def test_the_digest_follows_the_values_alone(sample):
    shuffled = sample.monthly.iloc[:, ::-1].assign(EMPTY=np.nan)
    same = replace(sample, monthly=shuffled, as_of=date(2030, 1, 1), sources=("FRED",))
    assert same.digest() == sample.digest()
    others = [
        replace(sample, monthly=sample.monthly.assign(GS10=sample.monthly["GS10"] + 1e-9)),
        replace(sample, monthly=sample.monthly.shift(1, freq="M")),
        replace(sample, monthly=sample.monthly.rename(columns={"GS10": "GS11"})),
        replace(sample, weekly=weeks("2026-07-04", [1.0]).to_frame()),
    ]
    assert sample.digest() not in {other.digest() for other in others}


@given(
    st.lists(st.floats(allow_infinity=False), min_size=1, max_size=8),
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1, max_size=6),
)
def test_stored_inputs_come_back_exactly(numbers, name):
    months = pd.period_range("2020-01", periods=len(numbers), freq="M")
    monthly = pd.DataFrame({name: numbers, "UNRATE": 4.0}, months)
    weekly = weeks("2020-01-04", numbers).to_frame()
    history = History("UNRATE", monthly, date(2021, 2, 3), weekly, ("a",), ("b",), None, True)
    back = inputs.from_files(inputs.to_files(history))
    pd.testing.assert_frame_equal(back.monthly, monthly, check_exact=True)
    np.testing.assert_array_equal(back.weekly["ICSA"], numbers)
    assert inputs.to_files(back) == inputs.to_files(history)


def test_a_stored_run_is_a_source_and_shows_damage():
    day = date(2023, 3, 31)
    sources = "sample", saved(weeks("2023-01-07", np.arange(20.0)))
    history = collect(from_sources(*sources, series="U2RATE"), as_of=day)
    folder = Path("run/inputs")
    folder.mkdir(parents=True)
    for name, content in inputs.to_files(history).items():
        (folder / name).write_bytes(content)
    assert inputs.to_files(collect(from_sources("run"), as_of=day)) == inputs.to_files(history)

    monthly, about = folder / inputs.MONTHLY, folder / inputs.ABOUT
    monthly.write_text(monthly.read_text().replace("3.4", "3.5", 1))
    with pytest.raises(DataError, match="were changed"):
        collect(from_sources("run"))
    about.write_text('{"format": 2}')
    with pytest.raises(DataError, match="format 2"):
        collect(from_sources("run"))


def test_the_command_prints_every_series_as_it_was_read(sample, capsys):
    data(source=["sample"])
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="observation_date")
    assert list(printed.index[[0, -1]]) == ["1948-01-01", "2026-09-01"]
    assert list(printed.columns) == list(sample.monthly.columns)
    np.testing.assert_array_equal(printed, sample.monthly)

    data(source=["sample"], series="unrate", through="2025-11", json=True)
    document = json.loads(capsys.readouterr().out)
    assert document["dates"][-1] == "2025-11-01"
    assert document["series"]["UNRATE"][-3:] == [4.4, None, 4.5]


def test_the_command_takes_counts_and_keeps_a_name_from_being_a_formula(capsys):
    Path("trips.csv").write_text("date,=1+1,boats\n2024-01,411,7\n2024-02,296,8\n")
    data(source=["trips.csv"])
    assert capsys.readouterr().out.splitlines()[:2] == [
        "observation_date,'=1+1,boats",
        "2024-01-01,411.0,7.0",
    ]


def test_the_command_refuses_in_one_line():
    assert "no such file or folder" in refusal(unemp("data", "--source", "missing.csv"))


def test_collecting_the_sample_imports_nothing_heavy():
    script = (
        "import sys; from unemp.job.collect import collect; from unemp.settings import Settings\n"
        "collect(Settings(source='sample'))\n"
        "print({'jax', 'scipy', 'requests', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_national_rate_is_known_by_its_values_when_chosen_by_another_name(sample):
    table = sample.monthly.loc["2010":"2019", ["UNRATE", "GS10"]]
    source = saved(table.rename(columns={"UNRATE": "Jobless rate"}))
    history = collect(from_sources(source, series="jobless rate"))
    assert history.series == "UNRATE"
    assert history.digest() == collect(from_sources(saved(table))).digest()


def test_an_unnamed_series_does_not_displace_the_one_asked_for(sample):
    national = sample.rate["2010":"2019"]
    sources = saved((national + 1).rename("Kent"), "a.csv"), saved(national.rename("Value"))
    history = collect(from_sources(*sources, series="Kent"))
    assert history.monthly.iloc[-1].to_dict() == {"Kent": 4.6, "UNRATE": 3.6}


def test_a_panel_gives_the_reason_for_each_column_that_it_cannot_read(sample):
    rate = sample.rate["2010":"2019"]
    faulty = rate.astype(object).mask(rate.index == "2010-03", "abc")
    source = saved(pd.DataFrame({"Cook": faulty, "Kent": rate, "Lee": np.nan}))
    members = collect_panel(from_sources(source))
    assert members.names == ("Kent", "Cook", "Lee")
    assert list(members.history("Kent").rate) == list(rate)
    for name, reason in [("Cook", "line 4: 'abc' is not a number"), ("Lee", "has no value")]:
        with pytest.raises(DataError, match=reason):
            members.history(name)


def test_a_day_that_has_not_come_is_refused():
    with pytest.raises(SettingsError, match="2026-10-03 lies in the future"):
        collect(from_sources("sample", today=date(2026, 10, 2)), as_of=date(2026, 10, 3))


def test_a_wrong_flag_gets_two_plain_lines():
    assert "--sorce" in refusal(unemp("data", "--sorce", "sample"))
