"""A backtest as JSON, as text and as CSV."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any

import pandas as pd

from unemp.evaluation.alerts import AlertRecord, Call, Spell
from unemp.evaluation.contest import PROBABILITY_RIVALS, Contest
from unemp.evaluation.scorecard import Accuracy, Scorecard
from unemp.evaluation.scores import Estimate
from unemp.evaluation.spf import Comparison

SCHEMA = 1
CSV_COLUMNS = ["origin", "model", "horizon", "mean", "q05", "q95", "crps", "p_recession"]
EVENTS = {
    "recession": "a recession at some time within 12 months",
    "rise": "a rise of a point or more within 12 months",
}


def as_csv(contest: Contest, models: Collection[str]) -> str:
    """`crps` is empty where the outcome is not known or the forecast touches excluded months."""
    forecasts = contest.forecasts.assign(crps=lambda rows: rows["crps"].mask(rows["excluded"]))
    frame = forecasts[["origin", "horizon"]].drop_duplicates()
    rivals = [
        frame.assign(model=name, p_event=contest.rivals[name][frame["origin"]].to_numpy())
        for name in PROBABILITY_RIVALS
    ]
    table = pd.concat([forecasts, *rivals]).rename(columns={"p_event": "p_recession"})
    table = table.loc[table["model"].isin(models), CSV_COLUMNS]
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")


def as_document(card: Scorecard, series: str, survey: Sequence[Comparison]) -> dict[str, Any]:
    scores = {k: v for k, v in asdict(card).items() if not isinstance(v, pd.Series)}
    document: dict[str, Any] = _plain({"schema": SCHEMA, "series": series, **scores, "spf": survey})
    return document


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return _plain(asdict(value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, pd.Period) else value


def as_text(card: Scorecard, series: str, survey: Sequence[Comparison]) -> str:
    title = f"{card.model} on {series}, origins {card.first} to {card.last}. {card.basis}"
    if card.failures:
        title += f" The AR(1) stood in for {card.failures} forecasts that failed."
    sections = [
        [title, "Lower scores are better. In brackets: 90% intervals by block bootstrap."],
        _accuracy("The rate", card.accuracy),
        _brier(card),
        _reliability(card),
        *(_alerts(level, record) for level, record in card.alerts.items()),
        _survey(survey),
        _accuracy(
            "Forecasts that touch the excluded months, not counted above", card.excluded_accuracy
        ),
        [f"Brier there: {_scores(card.excluded_brier)}"] if card.excluded_brier else [],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _accuracy(title: str, models: Mapping[str, Mapping[int, Accuracy]]) -> list[str]:
    rows = [
        f"{model:12}{ahead:7}{score.cases:7}  {_estimate(score.crps):24}{score.rmse:6.3f}"
        f"{score.coverage:10.0%}{score.pit_coverage:8.0%}"
        for model, horizons in models.items()
        for ahead, score in horizons.items()
    ]
    header = (
        f"{'':12}{'months':>7}{'cases':>7}  {'CRPS':24}{'RMSE':>6}{'90% band':>10}{'by PIT':>8}"
    )
    return [title, header, *rows] if rows else []


def _brier(card: Scorecard) -> list[str]:
    if not card.brier:
        lacking = " It needs USREC for the year after an origin." * (card.event == "recession")
        return [f"No outcome is known for {EVENTS[card.event]}.{lacking}"]
    rows = [
        f"{model:12}{_estimate(score):26}{_estimate(card.early_brier.get(model)):26}"
        f"{_estimate(card.edge.get(model))}".rstrip()
        for model, score in card.brier.items()
    ]
    return [
        f"Brier score of {EVENTS[card.event]}, {card.cases} origins",
        f"{'':12}{'all':26}{'early warning':26}less {card.model}'s",
        *rows,
    ]


def _reliability(card: Scorecard) -> list[str]:
    rows = [
        f"{part.low:4.0%} to {part.high:4.0%}{part.cases:9}"
        f"{part.forecast:10.0%}{part.observed:10.0%}"
        for part in card.reliability
    ]
    return [f"{'Reliability':12}{'origins':>9}{'said':>10}{'happened':>10}", *rows] if rows else []


def _alerts(level: str, record: AlertRecord) -> list[str]:
    return [
        f"Alerts at {level} or above: on at {record.share_on:.0%} of origins",
        *(f"  {call.start}: {_lead(call)}" for call in record.calls),
        f"  false alarms: {_spells(record.false_alarms)}",
        *([f"  still open: {_spells(record.undecided)}"] if record.undecided else []),
    ]


def _survey(comparisons: Sequence[Comparison]) -> list[str]:
    rows = [
        f"{row.quarters_ahead:14}{row.surveys:9}{row.rmse:8.3f}{row.survey_rmse:8.3f}  "
        f"{_estimate(row.edge)}"
        for row in comparisons
    ]
    header = (
        f"{'quarters ahead':14}{'surveys':>9}{'model':>8}{'SPF':>8}  SPF's MSE less the model's"
    )
    return ["RMSE against the Survey of Professional Forecasters", header, *rows] if rows else []


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    interval = "" if estimate.low is None else f" [{estimate.low:.3f}, {estimate.high:.3f}]"
    return f"{estimate.value:.3f}{interval}"


def _scores(estimates: Mapping[str, Estimate]) -> str:
    return ", ".join(f"{model} {estimate.value:.3f}" for model, estimate in estimates.items())


def _lead(call: Call) -> str:
    if call.lead is None:
        return "missed"
    if call.lead == 0:
        return "in its first month"
    months = f"{abs(call.lead)} month{'s' * (abs(call.lead) != 1)}"
    return f"{months} {'ahead' if call.lead > 0 else 'late'}{', but it lapsed' * call.lapsed}"


def _spells(spells: Sequence[Spell]) -> str:
    return ", ".join(f"{a}" if a == b else f"{a} to {b}" for a, b in spells) or "none"
