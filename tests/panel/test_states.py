"""The record on the real states, from one origin a year in each."""

import pandas as pd
import pytest

from unemp.evaluation import contest
from unemp.evaluation.scorecard import accuracy
from unemp.job.panel import collect_panel
from unemp.settings import load_settings


@pytest.mark.services
def test_states_beat_their_own_ar1_with_honest_bands(reference_data):
    members = collect_panel(load_settings(source=[str(reference_data / "checks/states.csv")]))
    tables = []
    for number, name in enumerate(members.names):
        history = members.history(name)
        origins = contest.origins_of(history, pd.Period("1990-01"))[number % 12 :: 12]
        models = contest.entrants(["headline"])
        tables.append(contest.run_contest(models, history, list(origins), progress=False).forecasts)
    forecasts = pd.concat(tables)
    found = accuracy(forecasts[~forecasts["excluded"]])
    for ahead, gain in ((6, 0.20), (12, 0.15)):
        own, naive = found["headline"][ahead], found["ar1"][ahead]
        assert own.crps.value <= (1 - gain) * naive.crps.value
        assert 0.85 <= own.coverage <= 0.95
