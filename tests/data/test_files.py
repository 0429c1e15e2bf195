import gzip
import json
import zipfile
from datetime import date, datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unemp.data import files, sheets
from unemp.data.files import read_path
from unemp.errors import DataError

WINTER = {"2023-11": 3.7, "2023-12": 3.8, "2024-01": 3.9, "2024-02": 4.0}
CLEAN = "2023-11-01,3.7\n2023-12-01,3.8\n2024-01-01,3.9\n2024-02-01,4.0\n"


def read(text, name="rates.csv", series=None):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_path(Path(name), series)


def values(table):
    return {
        name: {str(month): value for month, value in column.dropna().items()}
        for name, column in table.monthly.items()
    }


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    return Path("book.xlsx")


SAME_AS_CLEAN = {
    "FRED's old header": "DATE,UNRATE\n" + CLEAN,
    "titles": 'FRED Graph,\nCreated,2024-03-08\n\nUNRATE,"Rate, Percent"\n,\ndate,UNRATE\n' + CLEAN,
    "units row": "Date,unrate \n,Percent\n" + CLEAN,
    "group row": "When,Household survey\nMonth,UNRATE (%)\n" + CLEAN,
    "footer": "date,UNRATE\n" + CLEAN + "\nAverage,3.85\nP : preliminary\nSource: BLS\n",
    "two downloads joined": "date,UNRATE\n" + CLEAN + "date,UNRATE\n2024-02-01,4\n",
    "row numbers": ",date,UNRATE\n" + "".join(f"{n},{x}\n" for n, x in enumerate(CLEAN.split())),
    "filtered rows": ",date,UNRATE\n"
    + "".join(f"{9 - n},{x}\n" for n, x in enumerate(CLEAN.split())),
    "FRED-MD": "sasdate,UNRATE\nTransform:,2\n" + CLEAN,
    "month by year": "Series Id:,UNRATE\nMonth,2023,2024\nJan,,3.9\nFeb,,4\nNov,3.7,\nDec,3.8,\n",
    "text column": "date,UNRATE,comment\n" + CLEAN.replace("\n", ",fine\n"),
    "dates last": "UNRATE,date\n3.7,Nov 2023\n3.8,Dec 2023\n3.9,Jan 2024\n4,Feb 2024",
    "serial dates": "date,UNRATE\n45231,3.7\n45261,3.8\n45292,3.9\n45323,4\n",
    "FRED's text": "Series ID:  UNRATE\n\nDATE      VALUE\n" + CLEAN.replace(",", "   "),
    "footnote marks": "date,UNRATE\n2023-11,3.7¹\n2023-12,3.8(C)\n2024-01,3.9 *\n2024-02,4.0 P\n",
    "BLS long": "Series ID,Year,Period,Value,1-Month Net Change\nLNS14000000,2023,M11,3.7,0.1\n"
    "LNS14000000,2023,M12,3.8,0.1\nLNS14000000,2023,M13,3.6,\nLNS14000000,2024,M01,3.9,0.1\n"
    "LNS14000000,2024,M02,4.0,0.1\nLNS14000000,2024,M03,-(9),\n",
    "BLS year by month": "Series Id:,LNS14000000\nYear,Jan,Feb,Nov,Dec,Annual\n"
    "2023,,,3.7,3.8,3.6\n2024,3.9,4.0(P), , ,\n",
    "BLS row a series": 'Series ID,"Nov\n2023",Dec 2023,Annual 2023,Jan 2024,Feb 2024\n'
    "LNS14000000,3.7,3.8,3.6,3.9,4.0\n",
    "year and month": "Year,Month,UNRATE\n2023.0,11,3.7\n2023,Dec,3.8\n2024,1,3.9\n2024,2,4\n",
    "ALFRED by column": "observation_date,UNRATE_20240308,UNRATE_20240105\n2023-11-01,,3.7\n"
    "2023-12-01,3.8,3.5\n2024-01-01,3.9,\n2024-02-01,4.0,\n",
    "ALFRED's dots": "observation_date,UNRATE_20240105,UNRATE_20240308\n"
    + CLEAN.replace("\n", ",.\n"),
    "release day first": "Release date,Reference month,UNRATE\n"
    + "".join(f"{pd.Period(month) + 1}-05,{month},{x}\n" for month, x in WINTER.items()),
    "Excel's 23-Nov": "date,UNRATE\n23-Nov,3.7\n23-Dec,3.8\n24-Jan,3.9\n24-Feb,4\n",
    "marked dates": "date,UNRATE\nNov 2023,3.7\nDec 2023 r,3.8\nJan 2024*,3.9\nFeb 2024 (P),4\n",
    "all in one column": "".join(f'"{line}"\n' for line in ["date,UNRATE", *CLEAN.split()]),
    "spare semicolons": ("date,UNRATE\n" + CLEAN).replace("\n", ";;\n"),
    "title in brackets": "[Table 1]\ndate,UNRATE\n" + CLEAN,
    "citation": "date,UNRATE\n" + CLEAN + "Max,4\n1,Revised\nTaken from FRED, March 8, 2024\n",
    "words for missing": "date,UNRATE\n" + CLEAN + "2024-03,ND\n2024-04,(NA)\n2024-05,:\n",
    "year written once": "Year,Month,UNRATE\n2023,Nov,3.7\n,Dec,3.8\n2024,Jan,3.9\n,Feb,4\n",
    "numbered months": "Series Id:,UNRATE\nYear,"
    + ",".join(f"M{month:02}" for month in range(1, 14))
    + "\n2023,,,,,,,,,,,3.7,3.8,3.6\n2024,3.9,4\n",
    "BLS flat file": "series_id \tyear\tperiod\t value\tfootnote_codes\n"
    + "".join(f"LNS14000000 \t{m[:4]}\tM{m[5:]}\t {x}\t\n" for m, x in WINTER.items())
    + "LNU04000000A \t2023\tA01\t 3.6\t\nLNU04000000Q \t2023\tQ05\t 3.6\tP\n",
    "ALFRED by row": "period_start_date,UNRATE,realtime_start_date,realtime_end_date\n"
    + CLEAN.replace("\n", ",2024-03-08,\n")
    + "2023-12-01,3.5,2024-01-05,2024-03-07\n",
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_each_form_reads_as_the_clean_file(form):
    assert values(read(SAME_AS_CLEAN[form])) == {"UNRATE": WINTER}


SPELLINGS = [
    *["%Y-%m-%d", "%Y-%m", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%b %Y"],
    *["%b-%y", "%d-%b-%y", "%B %d, %Y", "%Y %b", "%YM%m", "%Y%m", "%Y%m%d", "%m/%Y"],
    *["%A, %B %d, %Y", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT00:00:00Z"],
]


@given(
    tenths=st.lists(st.integers(11, 299), min_size=14, max_size=30),
    first=st.integers(-22 * 12, 50 * 12),
    spelling=st.sampled_from(SPELLINGS),
    end_of_month=st.booleans(),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    suffix=st.sampled_from(["", "%", " %", "(P)", "*"]),
    gap=st.sampled_from([None, "", ".", "#N/A", "-"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    top=st.sampled_from(["", "\ufeff", "Unemployment, monthly\n\n"]),
    random=st.randoms(use_true_random=False),
)
def test_any_spelling_of_a_table_gives_its_values(
    tenths, first, spelling, end_of_month, separator, mark, suffix, gap, line_end, top, random
):
    months = pd.PeriodIndex.from_ordinals(range(first, first + len(tenths)), freq="M")
    truth = pd.Series(np.array(tenths) / 10, months)
    days = months.to_timestamp(how="end" if end_of_month else "start").strftime(spelling)
    rows = [[day, f"{x}{suffix}".replace(".", mark)] for day, x in zip(days, truth, strict=True)]
    truth.iloc[5] = np.nan
    rows[5:6] = [] if gap is None else [[days[5], gap]]
    random.shuffle(rows)
    lines = [
        separator.join(f'"{cell}"' if separator in cell else cell for cell in row)
        for row in [["Date", "UNRATE"], *rows]
    ]
    table = read(top + line_end.join(lines))
    pd.testing.assert_series_equal(table.monthly["UNRATE"], truth, check_names=False)


@given(st.text('0123456789-/.,;"\n %JanDateYrUNRATE{[', max_size=80), st.integers(0, 80))
def test_damage_gives_a_table_or_a_short_message(junk, at):
    text = "date,UNRATE\n" + CLEAN
    try:
        outcome = read(text[:at] + junk + text[at:]).monthly.count().sum() > 0
    except DataError as error:
        outcome = len(str(error).splitlines()) == 1
    assert outcome


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (['"158,472"', '"159,001"'], ",", [158472, 159001]),
        (['"1,234.5"', "987"], ",", [1234.5, 987]),
        (["1.234,5", "2.000"], ";", [1234.5, 2000]),
        (["14,352", "14,4"], ";", [14.352, 14.4]),
        (["158\u00a0472", "\u22123"], ";", [158472, -3]),
    ],
)
def test_marks_for_thousands_and_decimals(cells, separator, expected):
    text = f"date{separator}X\n2024-01{separator}{cells[0]}\n2024-02{separator}{cells[1]}\n"
    assert list(read(text).monthly["X"]) == expected


HEAD = "date,UNRATE\n"
REFUSED = {
    "is empty": " \n",
    "no rows with a date": HEAD,
    "UNRATE is quarterly": HEAD + "2023-07-01,3.7\n2023-10-01,3.8\n2024-01-01,3.9\n",
    "is quarterly": HEAD + "2023Q3,3.7\n2023Q4,3.8\n2024Q1,3.9\n",
    "is annual": "Year,UNRATE\n2021,5.3\n2022,3.6\n2023,3.6\n",
    "every 2 months": HEAD + "2023-09-01,3.7\n2023-11-01,3.8\n2024-01-01,3.9\n",
    "dated both 2024-01-01 and '2023-01'": "date,X,date,UNRATE\n2024-01,1,2023-01,3.4\n",
    "line 6: it is not UTF-8": (HEAD + CLEAN + "2024-03-01,\u2013\n").encode("cp1252"),
    "is daily": HEAD + "".join(f"2024-01-0{day},3.7\n" for day in range(1, 9)),
    "two different values for 2023-12: 3.8 and 3.5": HEAD + CLEAN + "2023-12-01,3.5\n",
    "line 6: '<<<<<<< HEAD'": HEAD + CLEAN + "<<<<<<< HEAD\n2024-03-01,4.1\n",
    "line 2: '2O23-10-01' is not a date": HEAD + "2O23-10-01,3.6\n" + CLEAN,
    "line 6: '2024-13-01' is not a date": HEAD + CLEAN + "2024-13-01,3.6\n",
    "line 6: '2024-03-01;4.1' is not a date": HEAD + CLEAN + "2024-03-01;4.1\n",
    "line 6: '' is not a date": HEAD + CLEAN + ",4.1\n",
    "line 6: '2024-02-29T23:00:00Z'": HEAD + CLEAN + "2024-02-29T23:00:00Z,4.1\n",
    "line 3: 'about 3.8' is not a number": HEAD + CLEAN.replace("3.8", "about 3.8"),
    "line 3: 'inf' is not a number": HEAD + CLEAN.replace("3.8", "inf"),
    "line 3: '8' stands in a column without a name": HEAD + CLEAN.replace("3.8", "3,8"),
    "line 3: '01/02/2024' is ambiguous": HEAD + "01/01/2024,3.7\n01/02/2024,3.8\n01/03/2024,3.9\n",
    "line 2: '1,234' is ambiguous": "date;X\n2024-01;1,234\n2024-02;1,250\n",
    "under 'Mai', not a month": "Year,Jan,Feb,Mar,Mai\n2024,3.7,3.8,3.9,4.0\n",
    "line 3: a cell has no end": "date,UNRATE,remark\n" + CLEAN.replace("3.8", '3.8,"odd'),
    "web page": "<!DOCTYPE html><html>Sorry</html>",
    "not UTF-8": (HEAD + CLEAN).encode("utf-16"),
    "damaged": b"PK\x03\x04 and no more",
    "JSON is broken": '{"observations": [{"date": "2024-01-01", "val',
    "no observations": '{"error_code": 400}',
    "1 of 9 observations": '{"count": 9, "observations": [{"date": "2024-01-01", "value": "4"}]}',
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_is_wrong_or_ambiguous_is_refused_with_its_cause(message):
    with pytest.raises(DataError, match=message) as refusal:
        read(REFUSED[message])
    assert "rates.csv" in str(refusal.value)


def test_a_workbook_with_a_readme_and_two_frequencies():
    monthly = [[datetime.fromisoformat(f"{month}-01"), x] for month, x in WINTER.items()]
    table = read_path(
        workbook(
            README=[["Created", date(2024, 3, 8), 2]],
            Monthly=[[], ["observation_date", "UNRATE"], *monthly],
            Weekly=[["observation_date", "ICSA"], [date(2024, 1, 6), 1], [date(2024, 1, 13), 2]],
            Notes=[["Check with the budget office"], ["Sent 2024-03-08 as draft 2"]],
        )
    )
    assert values(table) == {"UNRATE": WINTER}
    assert list(table.weekly["ICSA"]) == [1, 2]
    assert table.notes == ("book.xlsx, sheet Notes holds no dated values and is left out.",)


@pytest.mark.parametrize(
    ("stored", "number_format"), [(100, "0.00%"), (100, "0.0%"), (1, '0.0"%"'), (1, "General")]
)
def test_a_workbook_gives_what_its_cells_show(stored, number_format):
    path = workbook(Data=[["date", "UNRATE"], *([m, x / stored] for m, x in WINTER.items())])
    book = openpyxl.load_workbook(path)
    for cell in book["Data"]["B"]:
        cell.number_format = number_format
    book.save(path)
    assert values(read_path(path)) == {"UNRATE": WINTER}
    book["Data"]["B3"] = "#REF!"
    book.save(path)
    with pytest.raises(DataError, match="sheet Data, row 3: '#REF!' is not a number"):
        read_path(path)


def test_series_may_have_numbers_for_names():
    table = read(",01001,01003\n" + CLEAN.replace("\n", ",5\n"))
    assert values(table) == {"01001": WINTER, "01003": dict.fromkeys(WINTER, 5)}


def test_json_from_both_apis():
    observations = [{"date": f"{month}-01", "value": str(x)} for month, x in WINTER.items()]
    document = {"observations": [*observations, {"date": "2024-03-01", "value": "."}]}
    assert values(read(json.dumps(document), "caur.json")) == {"CAUR": WINTER}
    points = [{"year": m[:4], "period": f"M{m[5:]}", "value": x} for m, x in WINTER.items()]
    document = {"Results": {"series": [{"seriesID": "LASST060000000000003", "data": points}]}}
    assert values(read(json.dumps(document), "reply.json")) == {"CAUR": WINTER}


def test_packed_files():
    assert values(read(gzip.compress((HEAD + CLEAN).encode()), "a.csv.gz")) == {"UNRATE": WINTER}
    with zipfile.ZipFile("fredgraph.zip", "w") as archive:
        archive.writestr("README.txt", "FRED Graph Observations")
        archive.writestr("monthly.csv", HEAD + CLEAN)
        archive.writestr("CAUR_1.txt", "date\tCAUR_20240308\n" + CLEAN.replace(",", "\t"))
    assert values(read_path(Path("fredgraph.zip"))) == {"UNRATE": WINTER, "CAUR": WINTER}


def test_bls_tables_under_one_another():
    table = "Year,Jan,Feb,Nov,Dec\n2023,,,3.7,3.8\n2024,3.9,4.0\n\n"
    text = f"Series Id:,LNS14000000\n{table}Series Id:,LNU04000000\nNot adjusted\n{table}"
    assert values(read(text)) == {"UNRATE": WINTER, "UNRATENSA": WINTER}


def test_sheets_headed_alike_are_not_spliced_into_one_series():
    rows = [list(row) for row in WINTER.items()]
    head = ["date", "Rate"]
    table = read_path(workbook(Ohio=[head, *rows[:2]], Kent=[head, *rows[2:]]), "Kent")
    assert values(table) == {"Ohio": dict(rows[:2]), "Kent": dict(rows[2:])}


def test_a_sheet_of_annual_means_is_left_out():
    table = read_path(
        workbook(
            Data=[["date,UNRATE"], *([line] for line in CLEAN.split())],
            Means=[["Year", "UNRATE"], [2022, 3.6], [2023, 3.6], [2024, 3.95]],
        )
    )
    assert values(table) == {"UNRATE": WINTER}
    assert table.notes == ("In book.xlsx, a table of UNRATE that is not monthly is left out.",)


def test_an_unreadable_series_stops_only_a_command_that_may_need_it():
    text = "date,Kent,Cook,Lee\n" + CLEAN.replace("\n", ",5,\n").replace("3.9,5", "3.9,abc")
    table = read(text, series="kent")
    assert values(table) == {"Kent": WINTER}
    assert list(table.left_out) == ["Cook", "Lee"]
    assert "line 4: 'abc'" in table.notes[0]
    assert table.notes[1] == "In rates.csv, Lee has no value, so it is left out."
    assert read_path(Path("rates.csv"), panel=True).left_out == table.left_out
    for changed, series in [(text, None), (text, "cook"), (text.replace("Cook", "GS10"), "Kent")]:
        with pytest.raises(DataError, match="line 4: 'abc'"):
            read(changed, series=series)
    with pytest.raises(DataError, match="Lee has no value"):
        read(text, series="Lee")


def test_a_long_file_of_several_series():
    rows = [f"{name},{row}" for row in CLEAN.split() for name in ("06037", "Cook")]
    assert values(read("\n".join(["county,date,rate", *rows]))) == {"06037": WINTER, "Cook": WINTER}


def test_an_unnamed_series_is_the_national_rate_only_if_its_values_are(sample):
    national = sample.rate["2010":"2019"].rename("Value")
    assert read(national.to_csv()).names == ["UNRATE"]
    for heading in ("US unemployment", "United States", "UR", "0"):
        assert read(national.rename(heading).to_csv()).names == ["UNRATE"]
    assert read((national + 0.2).rename("UR").to_csv()).names == ["UR"]
    assert read((national + 0.2).to_csv(), "CAUR (1).csv").names == ["CAUR"]
    assert read((national + 0.2).to_csv()).names == ["Value"]
    assert read((national + 0.2).to_csv(), series="CAUR").names == ["CAUR"]


def test_a_quarterly_column_among_monthly_ones_is_left_out_and_reported():
    rows = [f"2024-{month:02},4.{month},{month if month % 3 == 1 else ''}" for month in range(1, 9)]
    text = "\n".join(["date,UNRATE,GDP", *rows])
    table = read(text)
    assert table.names == ["UNRATE"]
    assert table.notes == ("In rates.csv, GDP is quarterly, so it is left out.",)
    with pytest.raises(DataError, match="GDP is quarterly"):
        read(text, series="GDP")


def test_a_folder_joins_its_files_and_refuses_a_disagreement():
    folder = Path("data")
    folder.mkdir()
    with pytest.raises(DataError, match="holds no CSV"):
        read_path(folder)
    (folder / "a.csv").write_text(HEAD + CLEAN)
    (folder / "Kent.CSV").write_text("date,value\n" + CLEAN)
    (folder / "README.txt").write_text("Saved by hand")
    (folder / "notes.txt").write_text("Ask the budget office")
    assert values(read_path(folder)) == {"Kent": WINTER, "UNRATE": WINTER}
    (folder / "b.csv").write_text(HEAD + "2024-02-01,3.9\n")
    with pytest.raises(DataError, match="two different values for 2024-02"):
        read_path(folder)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(sheets, "MOST_BYTES"), (sheets, "MOST_ROWS"), (sheets, "MOST_CELLS"), (files, "MOST_CELLS")],
)
def test_limits_on_size(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(DataError, match="exceeds the limit"):
        read(HEAD + CLEAN)


FORMS = {
    "fred_DATE_header.csv": ("1948-01", "2024-09", 921, 4.1),
    "fred_observation_date_blank.csv": ("1948-01", "2026-06", 941, 4.2),
    "fred_dot_missing.csv": ("1948-01", "2026-03", 938, 4.3),
    "fred_title_rows.csv": ("1948-01", "2021-03", 879, 6.0),
    "fred_readme_sheet.xlsx": ("1948-01", "2026-05", 940, 4.3),
    "fred_api.json": ("2000-01", "2026-07", 318, 4.1),
    "bls_seriesreport_scrubbed.xlsx": ("2011-01", "2020-12", 120, 6.7),
    "bls_long.csv": ("2006-01", "2022-08", 200, 3.7),
    "excel_mdyyyy.csv": ("1948-01", "2020-10", 874, 6.9),
}


@pytest.mark.parametrize("name", FORMS)
def test_files_that_people_really_saved(reference_data, name):
    rate = values(read_path(reference_data / "forms" / name))["UNRATE"]
    assert (min(rate), max(rate), len(rate), rate[max(rate)]) == FORMS[name]


@pytest.mark.parametrize(
    ("name", "cause"), [("fred_quarterly_dot.csv", "quarterly"), ("merge_conflict.csv", "line 874")]
)
def test_files_that_people_really_spoilt(reference_data, name, cause):
    with pytest.raises(DataError, match=cause):
        read_path(reference_data / "forms" / name)
