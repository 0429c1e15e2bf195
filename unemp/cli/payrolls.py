"""`unemp payrolls`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unemp.cli.options import Json, Seed, Series, Source, Through, Vintages, print_json
from unemp.errors import SettingsError

if TYPE_CHECKING:
    import pandas as pd

    from unemp.data.history import History
    from unemp.payrolls.extras import Extras
    from unemp.settings import Settings

commands = typer.Typer()

CSV_COLUMNS = ["month", "model", "forecast", "q05", "q95"]
Shown = tuple[dict[str, Any], list[str], "pd.DataFrame"]  # as JSON, as text and as CSV


class Target(StrEnum):
    PAYEMS = "PAYEMS"
    PAYNSA = "PAYNSA"


@commands.command()
def payrolls(
    source: Source = None,
    series: Series = None,
    through: Through = None,
    target: Annotated[
        Target | None,
        typer.Option(case_sensitive=False, help="Adjusted (the default) or unadjusted payrolls."),
    ] = None,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Score every model on past reports.")
    ] = False,
    first: Annotated[
        str | None, typer.Option("--from", metavar="YYYY-MM", help="The first month to score.")
    ] = None,
    last: Annotated[
        str | None, typer.Option("--to", metavar="YYYY-MM", help="The last month to score.")
    ] = None,
    vintages: Vintages = None,
    provider_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A payroll provider's head counts.")
    ] = None,
    weather: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A NOAA file or folder. May repeat.")
    ] = None,
    importances: Annotated[
        bool, typer.Option("--importances", help="Show what each feature is worth to the trees.")
    ] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each model's forecasts here.")
    ] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Nowcast the change in nonfarm payrolls that the next jobs report will show."""
    from unemp.data.catalogue import ADP, fred_id
    from unemp.job.collect import collect
    from unemp.payrolls.extras import read_extras
    from unemp.payrolls.features import SECTORS
    from unemp.payrolls.integrity import CLAIMS
    from unemp.settings import load_settings

    if (first or last) and not backtest:
        raise SettingsError("--from and --to choose the months to score. Add --backtest.")
    name = str(target or fred_id(series or Target.PAYEMS))
    if name not in list(Target):
        raise SettingsError(f"This command forecasts PAYEMS or PAYNSA, not {name}. Use --target.")
    settings = load_settings(
        source=source,
        series=name,
        vintages=vintages,
        provider_file=provider_file,
        weather=weather,
        seed=seed,
    )
    inputs = (*SECTORS, *CLAIMS, ADP)
    history = collect(settings, through=through, rate=False, only=inputs, real_time=not backtest)
    extras = read_extras(settings.provider_file, settings.weather)
    if backtest:
        document, lines, table = _backtest(history, extras, settings, first, last)
    else:
        document, lines, table = _nowcast(history, extras, settings.seed)
    if importances:
        document["importances"], more = _importances(history, extras, settings.seed)
        lines += more
    if csv:
        try:
            table[CSV_COLUMNS].to_csv(csv, index=False, float_format="%.1f")
        except OSError as error:
            raise SettingsError(f"{csv} cannot be written: {error}. Choose another file.") from None
    if json:
        print_json({"target": name, "sample": history.sample} | document)
    else:
        print("\n".join([*lines, *document["notes"]]))


def _nowcast(history: "History", extras: "Extras", seed: int) -> Shown:
    import numpy as np
    import pandas as pd

    from unemp.payrolls.features import make_design
    from unemp.payrolls.models import MODELS, NAIVE, predict, to_paths
    from unemp.payrolls.nowcast import nowcast

    result = nowcast(history, seed, extras, target=history.series)
    design = make_design(history, history.series, extras)
    changes = predict(design, MODELS, seed)
    rows = [
        (str(result.month), name, changes[name][-1], *np.quantile(draws, [0.05, 0.95]))
        for name in MODELS
        for draws in [to_paths(design, changes[name]).future]
    ]
    table = pd.DataFrame(rows, columns=CSV_COLUMNS)
    lines = [
        f"{history.series} in {result.month.strftime('%B %Y')}: {result.forecast:+,.0f} thousand, "
        f"90% range {result.q05:+,.0f} to {result.q95:+,.0f}.",
        "",
        table.drop(columns="month").to_string(index=False, float_format="{:+,.0f}".format),
        "",
        f"Used: {', '.join(['past payrolls', *result.used])}. "
        f"Missing: {', '.join(result.missing) or 'nothing'}.",
    ]
    record = result.record
    if record:
        lines.append(
            f"Mean absolute error, {record.first} to {record.last}, on revised data: "
            f"{record.error:.0f} thousand, against {record.naive_error:.0f} for "
            f"{NAIVE[history.series]}."
        )
    document = table.iloc[0].to_dict() | {
        "models": table.drop(columns="month").set_index("model").to_dict("index"),
        "used": result.used,
        "missing": result.missing,
        "record": record
        and asdict(record) | {"first": str(record.first), "last": str(record.last)},
        "notes": [*history.notes, *result.notes],
    }
    return {str(key): value for key, value in document.items()}, lines, table


def _backtest(
    history: "History", extras: "Extras", settings: "Settings", first: str | None, last: str | None
) -> Shown:
    import pandas as pd

    from unemp.evaluation.payrolls import backtest_payrolls, basis, score
    from unemp.job.collect import load_vintages, parse_month
    from unemp.payrolls.integrity import check_inputs

    notes = [*history.notes, *check_inputs(history, history.series), *extras.notes]
    start, end = (parse_month(month) if month else None for month in (first, last))
    vintages = load_vintages(settings) if settings.vintages else None
    table = backtest_payrolls(
        history, history.series, start, end, vintages=vintages, extras=extras, seed=settings.seed
    )
    months = {"first": str(table["month"].min()), "last": str(table["month"].max())}
    document: dict[str, Any] = months | {"basis": basis(history, vintages, extras), "notes": notes}
    lines = [
        f"{history.series}, {months['first']} to {months['last']}, on the eve of each report: "
        f"{document['basis']}. Errors are of the change, in thousands."
    ]
    parts = {"scores": ("All months", table)}
    if table["excluded"].any():
        parts["scores_outside_excluded"] = ("Outside the excluded", table[~table["excluded"]])
        parts["scores_excluded"] = ("Excluded months", table[table["excluded"]])
    for key, (title, rows) in parts.items():
        document[key] = {model: asdict(own) for model, own in score(rows).items()}
        if len(rows):
            shown = pd.DataFrame.from_dict(document[key], orient="index")
            shown = shown.round({"mae": 1, "rmse": 1, "r2_levels": 4, "coverage": 2})
            lines += ["", title, shown.to_string()]
    return document, lines, table.rename(columns={"mean": "forecast"})


def _importances(
    history: "History", extras: "Extras", seed: int
) -> tuple[dict[str, dict[str, float]], list[str]]:
    import pandas as pd

    from unemp.payrolls.features import make_design
    from unemp.payrolls.models import TREES, importances

    design = make_design(history, history.series, extras)
    rises = {model: importances(design, model, seed) for model in TREES}
    title = "Rise in the out-of-sample error when a feature is shuffled, in thousands"
    return rises, ["", title, pd.DataFrame(rises).round(1).to_string(na_rep="")]
