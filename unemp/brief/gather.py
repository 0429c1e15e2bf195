"""From data to a Brief: which sections are computed, from what, and what may fail."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from unemp.brief.options import Context, Options
from unemp.brief.sections import alert, long_range, outlook, provenance, track_record
from unemp.brief.sections.baseline import Baseline, baseline_for
from unemp.brief.sections.change import explain_change
from unemp.brief.sections.figures import spreads
from unemp.brief.sections.next_month import look_ahead
from unemp.brief.sections.outlook import Outlook
from unemp.brief.sections.payrolls import Payrolls, nowcast_payrolls
from unemp.brief.sections.planning import averages
from unemp.brief.sections.release import read_release
from unemp.brief.sections.scenario import assume
from unemp.brief.sections.seasonal import Seasonal, check_season
from unemp.brief.steps import Steps
from unemp.brief.value import CHANGE, HEADLINE, NOWCAST, RECORD, SEASONAL, Brief
from unemp.data.history import NATIONAL_RATE, History
from unemp.errors import FitError
from unemp.evaluation import record
from unemp.models import headline, reversion
from unemp.models.transitions import Frequency
from unemp.seasonal.adjust import adjust_if_seasonal


@dataclass(frozen=True, slots=True, eq=False)
class Gathered:
    brief: Brief
    record: bytes | None
    diagnostics: dict[str, Any]


def gather(given: History, options: Options, context: Context, steps: Steps) -> Gathered:
    """Fits and the track record see the actual data alone. Assumed prints only start the paths."""
    actual = adjust_if_seasonal(given)
    adjusted = actual.monthly is not given.monthly
    history, seed = assume(actual, context.what_if), options.seed
    fits = _refit(actual, seed, steps)
    ahead = _forecast(actual, history, fits, seed, steps)
    with steps.timed("baseline"):
        baseline = baseline_for(given, context, seed)
    change = steps.attempt(CHANGE, lambda: explain_change(ahead, history, baseline, seed), FitError)
    seasonal, payrolls = _side_checks(actual, baseline, options, context, steps)
    score = partial(_score, actual, options, context.record)
    # Our adjustment of a month uses the months after it, so a backtest on it would see ahead.
    scored = None if adjusted else steps.attempt(RECORD, score, Exception)
    stored, scores = scored or (context.record, None)
    with steps.timed("next month"):
        next_month = look_ahead(ahead, history, seed) if ahead else None
    with steps.timed("long range"):
        years_ahead = long_range.read_long_range(fits, history, options)

    probability, fitted = (ahead.probability, ahead.fitted) if ahead else (None, None)
    fan = spreads(ahead.paths) if ahead else ()
    release = read_release(history, baseline)
    thresholds = alert.thresholds_of(options)
    brief = Brief(
        series=history.series,
        month=str(history.origin),
        rate=float(history.rate.iloc[-1]),
        as_of=str(history.as_of),
        sample=history.sample,
        stale=actual.stale,
        adjusted=adjusted,
        look_back=context.look_back,
        scenario=dict(sorted(context.what_if.items())),
        release=release,
        odds=outlook.odds_of(actual, probability, baseline.probability),
        p_rise=ahead.p_rise if ahead else None,
        alert=alert.set_alert(history, probability, context.level, release.surprise, thresholds),
        rules=alert.rules_for(history),
        change=change,
        next_report=provenance.next_report(actual, context.next_report),
        next_month=next_month,
        forecast_model=ahead.model if ahead else None,
        forecast=fan,
        planning=averages(ahead.paths, fan, options.fiscal_year_start) if ahead else (),
        long_range=years_ahead,
        payrolls=payrolls,
        seasonal=seasonal,
        track_record=scores,
        past=provenance.read_past(history),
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


def _forecast(
    actual: History, history: History, fits: long_range.Fits, seed: int, steps: Steps
) -> Outlook | None:
    forecast = partial(outlook.headline_outlook, actual, history, seed)
    if ahead := steps.attempt(HEADLINE, forecast, FitError):
        return ahead
    paths = long_range.monthly_paths(fits, history, outlook.MONTHS, seed)
    return Outlook("logit", paths) if paths else None


def _side_checks(
    history: History, baseline: Baseline, options: Options, context: Context, steps: Steps
) -> tuple[Seasonal | None, Payrolls | None]:
    """Both are about the real national report, and no fault of theirs stops the brief."""
    if history.series != NATIONAL_RATE or context.what_if:
        return None, None
    return (
        steps.attempt(SEASONAL, lambda: check_season(history), Exception),
        steps.attempt(NOWCAST, lambda: nowcast_payrolls(history, baseline, options), Exception),
    )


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
