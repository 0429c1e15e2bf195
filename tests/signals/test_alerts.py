from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.signals.alerts import LEVELS, Thresholds, any_rule_triggered, next_level

THRESHOLDS = Thresholds(watch_at=0.4, warning_at=0.6, hysteresis=0.1)
readings = st.tuples(st.sampled_from([None, *LEVELS]), st.floats(0, 1), st.booleans())


@pytest.mark.parametrize(
    ("previous", "probability", "rule", "expected"),
    [
        (None, 0.39, False, "calm"),
        ("calm", 0.4, False, "watch"),
        ("calm", 0.0, True, "watch"),
        ("calm", 0.6, False, "warning"),
        ("watch", 0.3, False, "watch"),
        ("watch", 0.29, False, "calm"),
        ("watch", 0.59, True, "watch"),
        ("warning", 0.5, False, "warning"),
        ("warning", 0.35, False, "watch"),
        ("warning", 0.29, False, "calm"),
    ],
)
def test_levels(previous, probability, rule, expected):
    assert next_level(previous, probability, rule, THRESHOLDS) == expected


@given(readings, st.floats(0, 1))
def test_a_rerun_changes_nothing_and_worse_odds_never_lower_the_level(reading, more):
    previous, probability, rule = reading
    level = next_level(previous, probability, rule, THRESHOLDS)
    assert next_level(level, probability, rule, THRESHOLDS) == level
    assert LEVELS.index(next_level(previous, probability + more, rule, THRESHOLDS)) >= LEVELS.index(
        level
    )


def test_the_rules_count_for_the_national_rate_only(sample):
    crisis = sample.through(pd.Period("2008-12"))
    assert any_rule_triggered(crisis)
    assert not any_rule_triggered(replace(crisis, series="U6RATE"))
    assert not any_rule_triggered(sample.through(pd.Period("2015-12")))
