from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

import pytest
from prefect.server.schemas.schedules import CronSchedule

from tests.servers.bls import Bls
from unemp.errors import SettingsError
from unemp.flows.brief import brief
from unemp.flows.deployments import deploy, schedules, serve
from unemp.job.collect import collect
from unemp.settings import Settings, load_settings


def checks_on(day, **flags):
    """As Prefect's own scheduler works them out, in UTC."""
    start = datetime.combine(day, time(6), UTC)
    end = start + timedelta(hours=23)
    ours = schedules(load_settings(**flags))
    crons = [CronSchedule(cron=one.cron, timezone=one.timezone) for one in ours]
    found = [when for one in crons for when in one._get_dates_generator(100, start, end)]
    return sorted(datetime.fromtimestamp(when.timestamp(), UTC) for when in found)


@pytest.mark.parametrize(("day", "hour"), [(date(2027, 3, 5), 13), (date(2027, 4, 2), 12)])
def test_checks_follow_the_release_in_winter_and_summer(day, hour):
    *morning, afternoon = checks_on(day)
    assert (morning[0].time(), morning[-1].time()) == (time(hour, 35), time(hour + 4, 5))
    assert {later - earlier for earlier, later in pairwise(morning)} == {timedelta(minutes=10)}
    assert afternoon.time() == time(hour + 8, 5)


def test_every_weekday_is_checked_and_no_weekend():
    week = [date(2027, 1, 4) + timedelta(days=day) for day in range(7)]
    assert [len(checks_on(day)) for day in week] == [23] * 5 + [0] * 2


def test_a_day_of_checks_stays_within_what_bls_allows_without_a_key(sample, tmp_path):
    day = date(2026, 10, 2)
    with Bls(sample.monthly.loc[:"2026-08"]) as bls:
        settings = load_settings(source="bls", bls_url=bls.url, today=day, cache_dir=tmp_path)
        collect(settings)
        bls.monthly = sample.monthly
        queries = []
        for _ in ("the report arrives", "nothing is new"):
            bls.requests.clear()
            assert str(collect(settings).origin) == "2026-09"
            queries.append(len(bls.requests))
    assert queries[0] + queries[1] * (len(checks_on(day, source="bls")) - 1) <= 25
    assert len(checks_on(day, source="bls", bls_api_key="key")) == 23


def test_no_secret_is_a_parameter():
    secrets = {name for name, field in Settings.model_fields.items() if "Secret" in repr(field)}
    assert {"recipients", "smtp_url", "webhook_url"} <= secrets
    assert not set(brief.parameters.properties) & (secrets | {"to"})


@pytest.mark.parametrize("start", [serve, lambda settings: deploy(settings, "cpu", None)])
def test_a_schedule_needs_a_real_server(start):
    with pytest.raises(SettingsError, match="No Prefect API"):
        start(load_settings())
