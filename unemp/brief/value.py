"""Every number that a reader sees. The page, the mail and the files are views of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from unemp.brief.sections.alert import Alert
from unemp.brief.sections.change import Change
from unemp.brief.sections.figures import Spread
from unemp.brief.sections.long_range import LongRange
from unemp.brief.sections.next_month import NextMonth
from unemp.brief.sections.outlook import Odds
from unemp.brief.sections.payrolls import Payrolls
from unemp.brief.sections.planning import Average
from unemp.brief.sections.provenance import NextReport, Past, Provenance
from unemp.brief.sections.release import Release
from unemp.brief.sections.seasonal import Seasonal
from unemp.brief.sections.track_record import TrackRecord
from unemp.data.history import NATIONAL_RATE
from unemp.signals.rules import Reading

# The parts that may fail, besides the long-range fits, as `Brief.failures` names them.
HEADLINE = "main forecast"
CHANGE = "reason for the move"
NOWCAST = "payroll nowcast"
SEASONAL = "seasonal check"
RECORD = "track record"


@dataclass(frozen=True, slots=True)
class Brief:
    """Rates are in percent, probabilities between 0 and 1, and months YYYY-MM."""

    series: str
    month: str
    rate: float
    as_of: str
    sample: bool
    stale: bool
    adjusted: bool  # the series had a seasonal swing, which we took out
    look_back: str | None  # "as_of" or "through", where the data were cut short on purpose
    scenario: Mapping[str, float]  # assumed prints
    release: Release
    odds: Odds
    p_rise: float | None
    alert: Alert
    rules: Mapping[str, Reading]
    change: Change | None
    next_report: NextReport | None
    next_month: NextMonth | None
    forecast_model: str | None  # "headline", or "logit" where that failed
    forecast: tuple[Spread, ...]
    planning: tuple[Average, ...]
    long_range: LongRange
    payrolls: Payrolls | None
    seasonal: Seasonal | None
    track_record: TrackRecord | None
    past: Past
    provenance: Provenance
    failures: Mapping[str, str]  # by part of the brief: a sentence for the operator

    @property
    def national(self) -> bool:
        return self.series == NATIONAL_RATE
