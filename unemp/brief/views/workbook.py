"""The planners' workbook: a summary, and a sheet for each length of period."""

from datetime import datetime
from io import BytesIO

from xlsxwriter import Workbook

from unemp.brief.prose import news
from unemp.brief.prose.document import Document
from unemp.brief.value import Brief

_SHEETS = {
    "fiscal_year": "Fiscal years",
    "calendar_year": "Calendar years",
    "quarter": "Quarters",
    "month": "Months",
}
_COLUMNS = {
    "period": "Period",
    "first_month": "First month",
    "last_month": "Last month",
    "months_published": "Months known",
    "months_missing": "Months missing",
    "low": "Low, %",
    "base": "Base, %",
    "high": "High, %",
    "mean": "Mean, %",
}
_CASES = (
    "Low, base and high are the 5th, 50th and 95th percentiles of a period's average rate, "
    "taken along whole simulated paths. A fiscal year is named for the year in which it ends."
)


def workbook(brief: Brief, document: Document) -> bytes:
    buffer = BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(buffer, options) as book:
        book.set_properties({"created": datetime.fromisoformat(brief.as_of)})
        _summary(book, brief, document)
        for span, name in _SHEETS.items():
            _averages(book, name, brief, span)
    return buffer.getvalue()


def _summary(book: Workbook, brief: Brief, document: Document) -> None:
    sheet = book.add_worksheet("Summary")
    label = book.add_format({"bold": True, "valign": "top"})
    words = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
    sheet.set_column(0, 0, 34, label)
    sheet.set_column(1, 1, 80, words)
    event = "recession" if brief.national else "a one-point rise"
    rows: list[tuple[str, str | float | None]] = [
        ("Title", document.title),
        *((caution.label.rstrip("."), caution.text) for caution in document.cautions),
        ("Headline", news.headline(brief)),
        ("Series", brief.series),
        ("Month", brief.month),
        ("Data as of", brief.as_of),
        ("Rate, %", brief.rate),
        (f"Chance of {event} in 12 months", brief.odds.probability),
        ("Alert level", brief.alert.level),
        ("Forecast model", brief.forecast_model),
        ("Cases", _CASES),
        *(("Notice", notice) for notice in brief.provenance.notices),
    ]
    for row, (name, value) in enumerate(rows):
        sheet.write_string(row, 0, name)
        if isinstance(value, float):
            sheet.write_number(row, 1, value)
        else:  # `write` would take "{=...}" for a formula, whatever the workbook's options
            sheet.write_string(row, 1, "not available" if value is None else str(value))


def _averages(book: Workbook, name: str, brief: Brief, span: str) -> None:
    sheet = book.add_worksheet(name)
    sheet.set_column(0, 4, 15, book.add_format({"align": "right"}))
    sheet.set_column(5, 8, 10, book.add_format({"num_format": "0.0"}))
    head = book.add_format({"bold": True, "bottom": 1, "align": "right"})
    sheet.write_row(0, 0, _COLUMNS.values(), head)
    sheet.freeze_panes(1, 1)
    periods = [average for average in brief.planning if average.span == span]
    for row, average in enumerate(periods, start=1):
        sheet.write_row(row, 0, [getattr(average, field) for field in _COLUMNS])
    if standing := news.standing(brief):
        sheet.write_string(0, len(_COLUMNS) + 1, standing, book.add_format({"bold": True}))
