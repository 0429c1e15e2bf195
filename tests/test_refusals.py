"""Flags and settings that cannot work are refused, with the cause."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from unemp.cli import app
from unemp.errors import UnempError

FILES = {
    "spf.csv": "YEAR,QUARTER,UNEMP1,UNEMP2,UNEMP3,UNEMP4,UNEMP5,UNEMP6\n1999,4,4,4,4,4,4,4\n",
    "weeks.csv": "date,ICSA\n2024-01-13,200000\n2024-01-20,210000\n2024-01-27,205000\n",
    "vintages.csv": "series,realtime_start,date,value\nUNRATE,2020-01-10,2019-12-01,3.5\n",
    "storms.csv": "Name,Disaster,Begin Date,End Date,CPI-Adjusted Cost,Unadjusted Cost,Deaths\n",
    "twice.csv": "month,employer,employer,head_count\n2024-01,a,a,5\n",
    "heads.csv": "month,employer,head_count\n2024-01,a,5\n2024-02,a,5\n",
    "hail.csv": "Name,Disaster,Begin Date,End Date,CPI-Adjusted Cost,Unadjusted Cost,Deaths\n"
    + "Hail,Storm,20200101,20200102,1,1,0\n" * 2,
}
REFUSED = {
    "backtest --source sample --series U6RATE --spf spf.csv": "--spf needs",
    "backtest --source sample --model ar1 --from 2010-01 --to 2010-02 --spf spf.csv": "No survey",
    "data --source sample --weekly": "no weekly values",
    "data --source=": "A source is empty",
    "fit linear --source weeks.csv": "no whole month",
    "report --source sample --json --output -": "both need standard output",
    "report --source sample --output absent/report.html": "cannot be written",
    "seasonal --source sample --chart chart.bmp": "--chart needs",
    "payrolls --source sample --backtest --from 2019-01 --to 2019-01 --csv empty": "be written",
    "payrolls --source sample --backtest --vintages vintages.csv": "no vintages of PAYEMS",
    "payrolls --source sample --weather empty": "has no .csv",
    "payrolls --source sample --weather storms.csv": "holds no events",
    "payrolls --source sample --provider-file twice.csv": "more than one column for employer",
}


@pytest.fixture(autouse=True)
def files(in_an_empty_folder):
    Path("empty").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text)


def cause(command, **variables):
    with pytest.raises(UnempError) as refusal:
        CliRunner().invoke(app, command.split(), env=variables, catch_exceptions=False)
    return str(refusal.value)


@pytest.mark.parametrize("command", REFUSED)
def test_a_command(command):
    assert REFUSED[command] in cause(command)


def test_an_exclusion_that_runs_backward():
    said = cause("fit linear --source sample", UNEMP_EXCLUDE="2021-12:2020-03")
    assert "Write it as 2020-03:2021-12" in said


def test_a_dask_address_without_dask(monkeypatch):
    monkeypatch.setattr("unemp.job.scale.find_spec", lambda _: None)
    assert "`dask` extra" in cause("backtest --source sample --dask tcp://127.0.0.1:9")


@pytest.mark.parametrize(
    ("module", "flag"), [("noaa", "--weather hail.csv"), ("provider", "--provider-file heads.csv")]
)
def test_a_payroll_file_with_too_many_rows(monkeypatch, module, flag):
    monkeypatch.setattr(f"unemp.payrolls.{module}.MOST_ROWS", 1)
    assert "has over 1 rows" in cause(f"payrolls --source sample {flag}")
