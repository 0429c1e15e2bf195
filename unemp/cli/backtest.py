"""`unemp backtest`: how a model would have done, beside its rivals."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unemp.cli.options import Json, Seed, Series, Source, Through, Vintages, print_json
from unemp.cli.panel import Dask
from unemp.errors import DataError, SettingsError

if TYPE_CHECKING:
    import pandas as pd

    from unemp.evaluation.knowledge import Knowledge

commands = typer.Typer()

Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="headline (the default), ar1, probit, base_rate, walk, linear, tanh, asymmetric or "
        "logit. May repeat: alerts and reliability are those of the first.",
    ),
]


@commands.command()
def backtest(
    models: Models = None,
    first: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM", help="The first origin: 1976-01.")
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="YYYY-MM", help="The last origin.")
    ] = None,
    vintages: Vintages = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Forecast on the eve of each next report.")
    ] = False,
    spf: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Compare with the Survey of Professional Forecasters."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every forecast to this file.")
    ] = None,
    source: Source = None,
    series: Series = None,
    through: Through = None,
    dask: Dask = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Refit a model at each past month, and score it beside its rivals."""
    from unemp.data.history import NATIONAL_RATE
    from unemp.evaluation import contest, views
    from unemp.evaluation.knowledge import Knowledge
    from unemp.evaluation.scorecard import scorecard
    from unemp.evaluation.spf import compare, read_survey
    from unemp.job.collect import collect, load_vintages
    from unemp.job.scale import chunk_map
    from unemp.models import runtime
    from unemp.settings import load_settings
    from unemp.signals.alerts import Thresholds

    names = models or ["headline", contest.NAIVE]
    forecasters = contest.entrants(names)
    settings = load_settings(
        source=source, series=series, seed=seed, vintages=vintages, dask_address=dask
    )
    survey = read_survey(spf) if spf else None
    history = collect(settings, through=through, real_time=False)
    contest.require_adjusted(history)
    if spf and (history.series != NATIONAL_RATE or names[0] in contest.PROBABILITY_RIVALS):
        raise SettingsError(f"--spf needs a model's forecasts of {NATIONAL_RATE}. Leave it out.")
    if "probit" in names and not contest.has_probit(history):
        raise DataError(f"The probit needs {NATIONAL_RATE}, USREC, GS10 and TB3MS. Add a source.")
    knowledge = Knowledge(history, load_vintages(settings) if settings.vintages else None, preview)
    origins = _origins(knowledge, first, last)
    if csv:
        _write(csv, "", mode="a")  # a bad path should fail before the work, and lose nothing

    runtime.start(settings.cache_dir, settings.device)
    results = contest.run_contest(
        forecasters,
        history,
        origins,
        known_at=knowledge.at,
        seed=settings.seed,
        map=chunk_map(settings),
    )
    thresholds = Thresholds(settings.watch_at, settings.warning_at, settings.hysteresis)
    card = scorecard(results, history, thresholds, knowledge.basis, names[0])
    own = results.forecasts[results.forecasts["model"] == names[0]]
    comparisons = () if survey is None else compare(survey, own, history, knowledge.at)
    if csv:
        _write(csv, views.as_csv(results, names), mode="w")
    if as_json:
        print_json(views.as_document(card, history.series, comparisons))
    else:
        print(views.as_text(card, history.series, comparisons))


def _origins(knowledge: "Knowledge", first: str | None, last: str | None) -> "list[pd.Period]":
    from unemp.evaluation.contest import origins_of
    from unemp.job.collect import parse_month

    history = knowledge.history
    span = (parse_month(month) if month else None for month in (first, last))
    origins = knowledge.covered(origins_of(history, *span))
    if origins.empty:
        possible = knowledge.covered(origins_of(history, history.rate.index[0]))
        remedy = (
            f"Choose --from and --to within {possible[0]} to {possible[-1]}."
            if len(possible)
            else "Supply a longer history."
        )
        raise DataError(f"There is no month of {history.series} to forecast from. {remedy}")
    return list(origins)


def _write(path: Path, text: str, mode: str) -> None:
    try:
        with path.open(mode, encoding="utf-8", newline="") as file:
            file.write(text)
    except OSError as error:
        raise SettingsError(f"{path} cannot be written: {error.strerror}.") from None
