"""`unemp seasonal`."""

from calendar import month_name
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from unemp.cli.options import Json, Series, Source, Through, print_json
from unemp.errors import DataError, SettingsError

if TYPE_CHECKING:
    import pandas as pd

    from unemp.data.history import History
    from unemp.seasonal.model import Decomposition

commands = typer.Typer()


@commands.command()
def seasonal(
    source: Source = None,
    series: Series = None,
    through: Through = None,
    break_year: Annotated[
        int | None,
        typer.Option(
            metavar="YEAR",
            help="The last year before the rival regression's break. Default: the best fit.",
        ),
    ] = None,
    slope: Annotated[bool, typer.Option("--slope", help="Give the level a slope.")] = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the states and their bands here.")
    ] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the charts: .png, .svg or .pdf.")
    ] = None,
    json: Json = False,
) -> None:
    """Split a monthly series (by default UNRATENSA) into level, seasonal pattern and noise."""
    from unemp.job.collect import collect
    from unemp.seasonal.model import decompose
    from unemp.seasonal.opinion import UNADJUSTED_RATE
    from unemp.settings import load_settings

    if chart and chart.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise SettingsError(f"--chart needs a file that ends in .png, .svg or .pdf, not {chart}.")
    settings = load_settings(source=source, series=series)
    history = collect(settings, through=through, rate=False, only=("UNRATE", UNADJUSTED_RATE))
    if not settings.series and history.has(UNADJUSTED_RATE):
        history = replace(history, series=UNADJUSTED_RATE)
    elif not settings.series and UNADJUSTED_RATE in history.unavailable:
        raise DataError(
            f"The download of {UNADJUSTED_RATE} failed. Try again, or name another with --series."
        )
    fit = decompose(history.rate, history.is_excluded(history.rate.index), slope=slope)
    document = _document(history, fit, break_year)
    try:
        if csv:
            _states(fit).to_csv(csv, index_label="month", float_format="%.10g")
        if chart:
            from unemp.brief.seasonal_charts import save_charts

            save_charts(fit, chart)
    except OSError as error:
        raise SettingsError(f"A file cannot be written: {error}. Choose another place.") from None
    if json:
        print_json(document | {"states": _records(_states(fit))})
    else:
        print("\n".join(_sentences(document)))


def _states(fit: "Decomposition") -> "pd.DataFrame":
    table = fit.observed.to_frame("observed").assign(adjusted=fit.adjusted, predicted=fit.predicted)
    return table.join([fit.smoothed, fit.filtered.add_prefix("filtered_")])


def _records(table: "pd.DataFrame") -> list[dict[Any, Any]]:
    rows = table.astype(object).where(table.notna(), None).to_dict("index")
    return [{"month": str(month)} | row for month, row in rows.items()]


def _document(history: "History", fit: "Decomposition", break_year: int | None) -> dict[str, Any]:
    from unemp.seasonal.adjust import is_seasonal
    from unemp.seasonal.opinion import official_gap
    from unemp.seasonal.rivals import break_regression, one_step_errors

    break_year, break_mae = break_regression(fit, break_year)
    one_step = one_step_errors(fit, break_year)
    notes = list(history.notes)
    if not is_seasonal(fit.observed.where(fit.fitted)):
        notes.append(
            f"{history.series} shows no clear seasonal swing. If it is adjusted already, its "
            "pattern and peak months mean nothing."
        )
    if skipped := fit.observed.count() - fit.fitted.sum():
        notes.append(f"The fit and the errors leave out the {skipped} excluded months.")
    return {
        "series": history.series,
        "sample": history.sample,
        "month": str(history.origin),
        "observed": float(fit.observed.iloc[-1]),
        "adjusted": float(fit.adjusted.iloc[-1]),
        "variances": fit.variances,
        "mae": fit.mae,
        "break_year": break_year,
        "break_mae": break_mae,
        "one_step": one_step and asdict(one_step),
        "official_gap": official_gap(history, fit),
        "peak_month": fit.peak_month,
        "forecast": _records(fit.forecast),
        "notes": notes,
    }


def _sentences(document: dict[str, Any]) -> list[str]:
    def number(value: float) -> str:
        return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3f}"

    variances = ", ".join(f"{name} {value:.4g}" for name, value in document["variances"].items())
    lines = [
        f"{document['series']} in {document['month']}: {number(document['observed'])}, "
        f"or {number(document['adjusted'])} seasonally adjusted.",
        f"Variances: {variances}.",
        f"Mean absolute residual: {number(document['mae'])}, against "
        f"{number(document['break_mae'])} for dummies with a break after {document['break_year']}. "
        "These are in-sample, which favours the smoother.",
    ]
    if ahead := document["one_step"]:
        lines.append(
            f"One step ahead, over {ahead['months']} months from {ahead['first']}: "
            f"{number(ahead['model'])}, against {number(ahead['regression'])} for the dummies and "
            f"{number(ahead['naive'])} for the same change as a year ago."
        )
    if document["official_gap"] is not None:
        lines.append(f"Mean distance from the official adjustment: {document['official_gap']:.3f}.")
    peaks = []
    for month, run in groupby(document["peak_month"].items(), key=lambda item: item[1]):
        first, *later = (year for year, _ in run)
        peaks.append(f"{month_name[month]} {first}" + (f"-{later[-1]}" if later else ""))
    lines += [f"Peak month: {', '.join(peaks)}.", "Forecast, unadjusted, with its 90% band:"]
    lines += [
        f"  {row['month']}  {number(row['mean'])}  ({number(row['q05'])} to {number(row['q95'])})"
        for row in document["forecast"]
    ]
    return [*lines, *document["notes"]]
