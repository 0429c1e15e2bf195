"""The Python API: what the commands do, for a notebook. docs/api.md has examples.

Each function takes as `data` whatever `load` takes. Settings that are not arguments come from
`UNEMP_*` variables and `unemp.toml`, as they do for the commands.
"""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

from unemp.data.catalogue import RECESSION
from unemp.data.columns import UNNAMED
from unemp.data.history import History
from unemp.data.rates import require_rate
from unemp.data.table import Table
from unemp.errors import DataError, SettingsError, UnempError
from unemp.job.collect import choose_series, collect, parse_month
from unemp.job.inputs import options_of
from unemp.models.transitions import Frequency, transitions
from unemp.seasonal.adjust import adjust_if_seasonal
from unemp.settings import Settings, load_settings

if TYPE_CHECKING:  # JAX and matplotlib wait for the function that needs them
    from unemp.models.reversion import Posterior

Source: TypeAlias = "str | PathLike[str] | pd.Series[float] | pd.DataFrame"
Data: TypeAlias = "History | Source | Sequence[Source] | None"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """A brief or a report. A notebook shows it."""

    html: str = field(repr=False)
    numbers: dict[str, Any] = field(repr=False)  # what the command prints under --json
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # a brief's other forms

    def save(self, path: str | PathLike[str]) -> Path:
        """Write the page, and return its full path."""
        target = Path(path).expanduser().absolute()
        try:
            target.write_text(self.html, encoding="utf-8")
        except OSError as error:
            raise SettingsError(f"{path} cannot be written: {error.strerror}.") from None
        return target

    def _repr_html_(self) -> str:
        # In a frame, or the page's styles would restyle the notebook.
        return f'<iframe srcdoc="{escape(self.html)}" width="100%" height="800"></iframe>'


def load(data: Data = None, *, series: str | None = None, through: str | None = None) -> History:
    """The data as the commands read them, not yet seasonally adjusted.

    `data` is what `--source` takes, a pandas Series or DataFrame, or a list of those.
    """
    return _load(data, series, through)


def fit(
    data: Data,
    model: str,
    frequency: str = "monthly",
    *,
    series: str | None = None,
    through: str | None = None,
    seed: int | None = None,
) -> "Posterior":
    """One mean-reversion model's posterior, as `unemp fit` gives it."""
    from unemp.models import catalogue, reversion

    catalogue.model_named(model)
    if frequency not in list(Frequency):
        raise SettingsError(f"There is no frequency {frequency!r}. Choose monthly or annual.")
    history = _adjusted(_load(data, series, through))
    return reversion.fit(history, model, Frequency(frequency), _start(seed).seed)


def forecast(
    data: Data = None,
    *,
    series: str | None = None,
    through: str | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """The brief's 24-month fan: a row for each month, with the mean and quantiles in percent."""
    from unemp.brief.sections import figures, outlook

    history, settings = _adjusted(_load(data, series, through)), _start(seed)
    paths = outlook.headline_outlook(history, history, settings.seed).paths
    fan = pd.DataFrame(figures.spreads(paths)).drop(columns="month")
    return fan.set_index(paths.months.rename("month"))


def make_brief(
    data: Data = None,
    *,
    series: str | None = None,
    through: str | None = None,
    seed: int | None = None,
    what_if: Mapping[str, float] | None = None,
) -> Page:
    """The brief that `unemp run` makes on an empty store. Nothing is stored or sent."""
    from unemp.brief.edition import make_edition
    from unemp.brief.options import Context
    from unemp.job.order import parse_what_if

    assumed = parse_what_if(f"{month}={rate}" for month, rate in (what_if or {}).items())
    history = _load(data, series, through)
    context = Context(what_if=assumed, look_back="through" if through else None)
    files = make_edition(history, options_of(_start(seed)), context).files
    return Page(files["brief.html"].decode(), json.loads(files["brief.json"]), files)


def make_report(
    data: Data = None,
    *,
    series: str | None = None,
    through: str | None = None,
    seed: int | None = None,
) -> Page:
    """The page of `unemp report`. Months after `through` serve only as an outcome to show."""
    history = _load(data, series, through, only=[RECESSION])
    later = _later(data, series) if through else None
    options = options_of(_start(seed))
    from unemp.report.edition import write_report

    return Page(*write_report(history, options, later))


def to_arviz(posterior: "Posterior", data: Data = None, **choice: str) -> Any:
    """The draws as ArviZ's `InferenceData`, or its `DataTree` from version 1.

    With the `data` that were fitted (and the same `series` and `through`) it also holds the log
    likelihood of each change, on one scale for all models, which `arviz.compare` needs.
    """
    try:
        import arviz
    except ImportError:
        raise UnempError("ArviZ is not installed. Run: pip install arviz") from None
    groups: dict[str, Any] = {"posterior": posterior.draws}
    layout: dict[str, Any] = {}
    if data is not None:
        steps = transitions(adjust_if_seasonal(load(data, **choice)), posterior.frequency)
        groups["log_likelihood"] = {"rate": _log_likelihood(posterior, steps)}
        groups["observed_data"] = {"rate": steps["end"].to_numpy()}
        layout = {"dims": {"rate": ["month"]}, "coords": {"month": list(map(str, steps.index))}}
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, **layout)
    return arviz.from_dict(groups, **layout)


def _log_likelihood(posterior: "Posterior", steps: pd.DataFrame) -> Any:
    from unemp.models.catalogue import MODELS
    from unemp.report.pointwise import log_density

    if len(steps) != posterior.transitions:
        raise DataError(
            f"The posterior was fitted to {posterior.transitions} changes, and these data have "
            f"{len(steps)}. Give the same data, series and through as to the fit."
        )
    draws = {name: chains.ravel() for name, chains in posterior.draws.items()}
    density = log_density(MODELS[posterior.model], draws, *steps.to_numpy().T)
    return density.reshape(*posterior.draws["sigma"].shape, len(steps))


def _load(data: Data, series: str | None, through: str | None, **how: Any) -> History:
    through = None if through is None else str(through)  # a pandas Period will do
    if isinstance(data, History):
        return _narrowed(data, series, through)
    with TemporaryDirectory() as scratch:
        given = data if isinstance(data, list | tuple) else [] if data is None else [data]
        sources = [_as_source(one, Path(scratch, str(at))) for at, one in enumerate(given)]
        settings = load_settings(source=None if data is None else sources, series=series)
        return collect(settings, through=through, **how)


def _narrowed(history: History, series: str | None, through: str | None) -> History:
    if series:
        table = Table(history.monthly, sources=history.sources)
        history = replace(history, series=choose_series(table, series))
    if through:
        history = history.through(parse_month(through))
    require_rate(history)
    return history


def _as_source(source: object, folder: Path) -> str:
    """A table goes through a file, so that it meets every check and repair that a file does."""
    if isinstance(source, pd.Series):
        source = source.to_frame(source.name if isinstance(source.name, str) else UNNAMED)
    if isinstance(source, pd.DataFrame):
        folder.mkdir()
        path = folder / "a pandas table"
        numbered = pd.api.types.is_integer_dtype(source.index) and source.index.name is None
        source.to_csv(path, index=not numbered, index_label=str(source.index.name or "date"))
        return str(path)
    if isinstance(source, str | PathLike):
        return str(fspath(source))
    raise DataError(
        f"A {type(source).__name__} is no source of data. Give fred, bls, sample, a path, or a "
        "pandas Series or DataFrame with dates."
    )


def _later(data: Data, series: str | None) -> History | None:
    """The series to its end. A fault in months that were to be ignored must stop nothing."""
    try:
        return _load(data, series, None, only=[])
    except UnempError as error:
        log.warning("No outcome is shown from the later months. %s", error)
        return None


def _adjusted(history: History) -> History:
    """A table of numbers has no room for a note, so an adjustment is logged."""
    adjusted = adjust_if_seasonal(history)
    for note in adjusted.notes[len(history.notes) :]:
        log.warning("%s", note)
    return adjusted


def _start(seed: int | None) -> Settings:
    from unemp.models import runtime

    settings = load_settings(seed=seed)
    runtime.start(settings.cache_dir, settings.device)
    return settings
