"""How the headline would have done in the past, as the backtest scored it."""

from collections.abc import Mapping
from dataclasses import dataclass

from unemp.brief.sections.figures import Months, as_text, chance, rounded
from unemp.evaluation.scorecard import Scorecard
from unemp.evaluation.scores import Estimate

SCORED = ("headline", "probit", "base_rate")  # the odds, and their rivals
HORIZON = 12  # months ahead at which the brief quotes the fan's record


@dataclass(frozen=True, slots=True)
class Call:
    start: str  # of a recession, or of a rise
    lead: int | None  # months by which the warning came first: negative if late, None if missed
    lapsed: bool = False  # that warning had ended again before the start


@dataclass(frozen=True, slots=True)
class TrackRecord:
    basis: str
    first_month: str
    last_month: str
    cases: int  # forecasts whose outcome is known and scored
    calls: tuple[Call, ...]
    false_alarms: tuple[Months, ...]
    undecided: tuple[Months, ...]  # warnings whose year is not over
    brier: dict[str, float]  # the headline's and its rivals'
    early_brier: dict[str, float]  # from months in which the event was not yet under way
    rmse: dict[str, float]  # of the rate 12 months ahead
    coverage: float | None  # of the 90% band 12 months ahead
    probabilities: dict[str, float]  # by month

    @property
    def early(self) -> list[Call]:
        return [call for call in self.calls if call.lead is not None and call.lead > 0]

    @property
    def late(self) -> list[Call]:
        """Warned of only once they had begun."""
        return [call for call in self.calls if call.lead is not None and call.lead <= 0]

    @property
    def missed(self) -> list[Call]:
        return [call for call in self.calls if call.lead is None]


def summarise(card: Scorecard) -> TrackRecord:
    warnings = card.alerts.get("warning")
    calls = warnings.calls if warnings else ()
    ahead = {name: by[HORIZON] for name, by in card.accuracy.items() if HORIZON in by}
    return TrackRecord(
        basis=card.basis,
        first_month=str(card.first),
        last_month=str(card.last),
        cases=card.cases,
        calls=tuple(Call(str(call.start), call.lead, call.lapsed) for call in calls),
        false_alarms=as_text(warnings.false_alarms if warnings else ()),
        undecided=as_text(warnings.undecided if warnings else ()),
        brier=_values(card.brier),
        early_brier=_values(card.early_brier),
        rmse={name: rounded(accuracy.rmse) for name, accuracy in ahead.items()},
        coverage=rounded(ahead[card.model].coverage) if card.model in ahead else None,
        probabilities=dict(
            zip(card.probability.index.astype(str), map(chance, card.probability), strict=True)
        ),
    )


def _values(scores: Mapping[str, Estimate]) -> dict[str, float]:
    return {name: rounded(scores[name].value) for name in SCORED if name in scores}
