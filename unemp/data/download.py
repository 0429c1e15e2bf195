"""A run's series from FRED or BLS: one that it cannot do without, and others that help."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from unemp.data import bls
from unemp.data.catalogue import BEGUN_BY, BLS_IDS
from unemp.data.frequency import FrequencyError
from unemp.data.table import Column, Table, listed, table_of
from unemp.data.web import AbsentError, Service, Session, gather
from unemp.errors import SourceError

Columns = dict[str, Column]
Failures = dict[str, SourceError]

CUT_SHORT_YEARS = 10  # a history that ends less early than this is taken, and marked as stale


@dataclass(frozen=True, slots=True)
class Pull:
    required: str | None  # None where another source may give the series to forecast
    optional: tuple[str, ...]
    today: date
    cache: Path
    whole_through: date | None = None  # refuse a history that falls far short of this day


def from_fred(pull: Pull, service: Service, stand_in: Service | None = None) -> Table:
    """FRED's series. BLS, as `stand_in`, gives those of its own that FRED fails to deliver."""
    from unemp.data import fred  # pandas-datareader is slow to import

    with Session(service.timeout) as session:

        def fetch(name: str) -> Column:
            try:
                return _whole(name, fred.fetch_series(name, service, session), pull)
            except FrequencyError as error:
                raise AbsentError(str(error)) from None

        # One series first: where FRED is down, the other thirty would only add to its load.
        lead, *rest = _names(pull)
        columns, failed = gather(fetch, [lead], service.timeout)
        if lead in _passing(failed) or pull.required in failed:
            failed |= dict.fromkeys(rest, failed[lead])
        else:
            more, more_failed = gather(fetch, rest, 2 * service.timeout)
            columns, failed = columns | more, failed | more_failed

    replaced: Columns = {}
    also = ""
    if stand_in and (wanted := [name for name in _passing(failed) if name in BLS_IDS]):
        replaced, bls_failed = _ask_bls(wanted, pull, stand_in)
        if cause := bls_failed.get(pull.required or lead):
            also = f" Nor did BLS: {cause}."
    failed = {name: cause for name, cause in failed.items() if name not in replaced}
    table = _table("FRED", pull, columns | replaced, failed, also)
    if not replaced:
        return table
    return replace(
        table,
        sources=("FRED", "BLS") if columns else ("BLS",),
        notes=(f"FRED failed, so BLS stood in for {listed(replaced)}.", *table.notes),
        notices=(bls.notice(pull.today),),
    )


def from_bls(pull: Pull, service: Service) -> Table:
    names = [name for name in _names(pull) if name in BLS_IDS or name == pull.required]
    table = _table("BLS", pull, *_ask_bls(names, pull, service))
    return replace(table, notices=(bls.notice(pull.today),))


def _names(pull: Pull) -> list[str]:
    return list(dict.fromkeys(filter(None, [pull.required, *pull.optional])))


def _passing(failed: Failures) -> list[str]:
    return [name for name, cause in failed.items() if not isinstance(cause, AbsentError)]


def _ask_bls(names: Sequence[str], pull: Pull, service: Service) -> tuple[Columns, Failures]:
    try:
        columns = bls.fetch(names, service, pull.today, pull.cache)
    except SourceError as error:
        return {}, dict.fromkeys(names, SourceError(str(error)))
    whole: Columns = {}
    failed: Failures = {}
    for name in names:
        try:
            if name not in columns:
                raise AbsentError("it has no such series")
            whole[name] = _whole(name, columns[name], pull)
        except SourceError as error:
            failed[name] = error
    return whole, failed


def _whole(name: str, column: Column, pull: Pull) -> Column:
    if pull.whole_through:
        first, last = column.index[0], column.index[-1]
        begins_late = first.year > BEGUN_BY.get(name, first.year)
        if begins_late or last.year < pull.whole_through.year - CUT_SHORT_YEARS:
            span = f"{first.strftime('%Y-%m')} to {last.strftime('%Y-%m')}"
            raise SourceError(f"the history that it sent is cut short ({span})")
    return column


def _table(source: str, pull: Pull, columns: Columns, failed: Failures, also: str = "") -> Table:
    if failed and (pull.required in failed or not columns):
        name = pull.required or next(iter(failed))
        remedy = "Try again later" if name in _passing(failed) else "Check --series"
        raise SourceError(
            f"{source} did not deliver {name}: {failed[name]}.{also}\n"
            f"{remedy}, give a file as --source, or try unemp offline with --source sample."
        )
    notes = (f"{source} did not deliver {listed(failed)}.",) if failed else ()
    return replace(table_of(columns, source), notes=notes, unavailable=tuple(_passing(failed)))
