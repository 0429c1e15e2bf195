"""From data to a Brief: which sections are computed, from what, and what may fail."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from unemp.brief.options import Context, Options
from unemp.brief.sections import alert, long_range, outlook, provenance, track_record
from unemp.brief.sections.baseline import baseline_for, without_scenario
from unemp.brief.sections.change import explain_change
from unemp.brief.sections.figures import chance, spreads
from unemp.brief.sections.next_month import look_ahead
from unemp.brief.sections.payrolls import PAYROLLS, nowcast_payrolls
from unemp.brief.sections.planning import averages
from unemp.brief.sections.release import read_release
from unemp.brief.sections.scenario import assume
from unemp.brief.sections.seasonal import check_season
from unemp.brief.steps import Steps
from unemp.brief.value import Brief
from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import FitError
from unemp.evaluation import record
from unemp.models import headline, reversion
from unemp.models.paths import Paths
from unemp.models.transitions import Frequency

# The parts that may fail, as `Brief.failures` and the timings name them.
HEADLINE = "headline forecast"
CHANGE = "reason for the move"
NOWCAST = "payroll nowcast"
SEASONAL = "seasonal check"
RECORD = "track record"


@dataclass(frozen=True, slots=True, eq=False)
class Gathered:
    brief: Brief
    record: bytes | None
    diagnostics: dict[str, Any]


def gather(actual: History, options: Options, context: Context, steps: Steps) -> Gathered:
    """Fits and the track record see `actual` alone. Assumed prints only start the paths."""
    history, seed = assume(actual, context.what_if), options.seed
    fits = _refit(actual, seed, steps)
    fitted, paths = steps.attempt(HEADLINE, lambda: _forecast(actual, history, seed), FitError) or (
        None,
        None,
    )
    event = outlook.event_of(history)
    chances = outlook.event_chances(event, paths) if paths else None
    probability = None if chances is None else chance(chances.mean())
    fan_paths = paths or long_range.monthly_paths(fits, history, outlook.MONTHS, seed)
    fan = spreads(fan_paths) if fan_paths else ()

    with steps.timed("baseline"):
        baseline = (
            without_scenario(actual, seed)
            if context.what_if
            else baseline_for(actual, context, seed)
        )
    release = read_release(history, baseline)
    change = None
    if fitted and probability is not None:
        explain = partial(explain_change, fitted, history, probability, baseline, seed)
        change = steps.attempt(CHANGE, explain, FitError)

    national = history.series == NATIONAL_RATE
    payrolls = seasonal = None
    if national and not context.what_if:
        seasonal = steps.attempt(SEASONAL, lambda: check_season(actual), Exception)
        if actual.has(PAYROLLS):
            nowcast = partial(nowcast_payrolls, actual, baseline, options)
            payrolls = steps.attempt(NOWCAST, nowcast, Exception)
    score = partial(_score, actual, options, context.record)
    stored, scores = steps.attempt(RECORD, score, Exception) or (context.record, None)
    with steps.timed("long range"):
        years_ahead = long_range.read_long_range(fits, history, options)

    thresholds = alert.thresholds_of(options)
    brief = Brief(
        series=history.series,
        month=str(history.origin),
        rate=float(history.rate.iloc[-1]),
        as_of=str(history.as_of),
        sample=history.sample,
        stale=actual.stale,
        look_back=context.look_back,
        scenario=dict(sorted(context.what_if.items())),
        release=release,
        odds=outlook.Odds(event, probability, baseline.probability, outlook.base_rate(actual)),
        p_rise=outlook.probability_of("rise", paths) if paths else None,
        alert=alert.set_alert(history, probability, context.level, release.surprise, thresholds),
        rules=alert.rules_for(history),
        change=change,
        next_report=provenance.next_report(actual, context.next_report),
        next_month=look_ahead(fan_paths, chances, sahm=national) if fan_paths else None,
        forecast_model="headline" if paths else "logit" if fan_paths else None,
        forecast=fan,
        planning=averages(fan_paths, fan, options.fiscal_year_start) if fan_paths else (),
        long_range=years_ahead,
        payrolls=payrolls,
        seasonal=seasonal,
        track_record=scores,
        past=provenance.look_back(history),
        provenance=provenance.trace(actual, fitted),
        failures=dict(steps.failures),
    )
    return Gathered(brief, stored, _diagnostics(fits, fitted))


def _refit(history: History, seed: int, steps: Steps) -> long_range.Fits:
    fits = {}
    for name, frequency in product(long_range.MODELS, Frequency):
        fit = partial(reversion.fit, history, name, frequency, seed)
        if posterior := steps.attempt(f"{frequency} {name} model", fit, FitError):
            fits[name, frequency] = posterior
    return fits


def _forecast(actual: History, history: History, seed: int) -> tuple[headline.Fit, Paths]:
    fitted = headline.fit(actual)
    return fitted, outlook.headline_paths(fitted, history, seed)


def _score(
    history: History, options: Options, stored: bytes | None
) -> tuple[bytes, track_record.TrackRecord | None]:
    extended = record.update(stored, history, options.seed)
    card = extended.summarise(history, alert.thresholds_of(options))
    return extended.to_bytes(), track_record.summarise(card) if card else None


def _diagnostics(fits: long_range.Fits, fitted: headline.Fit | None) -> dict[str, Any]:
    summaries = {
        f"{name}_{frequency}": fits[name, frequency].summary()
        if (name, frequency) in fits
        else None
        for name, frequency in product(long_range.MODELS, Frequency)
    }
    return {"headline": fitted.diagnostics if fitted else None} | summaries
