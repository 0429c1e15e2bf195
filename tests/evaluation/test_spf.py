import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from unemp.errors import DataError
from unemp.evaluation.spf import compare, read_survey

CLEAN = "year,quarter,UNEMP1,UNEMP2,UNEMP3,UNEMP4,UNEMP5\n2008,1,4.8,5,5,5,\n2019,4,3.6,4,4,4,4\n"


def read(text):
    Path("spf.csv").write_bytes(text.encode())
    return read_survey(Path("spf.csv"))


def test_quarters_are_built_from_the_last_print_and_the_forecasts(sample):
    """The rate was 5.0, 4.9 and 5.1 in 2008's first quarter, then 5.0, 5.4 and 5.6."""
    rows = [(pd.Period(o), h, 5.0 + h) for o in ("2008-01", "2019-10") for h in range(1, 13)]
    forecasts = pd.DataFrame(rows, columns=["origin", "horizon", "mean"])
    now, following, _ = compare(read(CLEAN), forecasts, sample, sample.through)
    assert (now.surveys, following.surveys) == (2, 1)  # March 2020 is excluded
    assert following.rmse == pytest.approx(9 - 16 / 3)
    assert following.survey_rmse == pytest.approx(1 / 3)
    assert now.rmse == pytest.approx(np.sqrt((1**2 + ((3.6 + 6 + 7) / 3 - 3.6) ** 2) / 2))


def test_the_file_as_a_spreadsheet_saves_it_reads_the_same():
    saved = (
        "\ufeff" + CLEAN.upper().replace("5,\n", "5,#N/A\n").replace("\n", "\r\n") + ",,,,,,\r\n"
    )
    pd.testing.assert_frame_equal(read(saved), read(CLEAN))
    semicolons = "Mean responses\n" + CLEAN.replace(",", ";").replace(";5;5;5", ";5,0;5,0;5,0")
    pd.testing.assert_frame_equal(read(semicolons), read(CLEAN))
    pd.read_csv(io.StringIO(CLEAN)).to_excel("spf.xlsx", index=False)
    pd.testing.assert_frame_equal(read_survey(Path("spf.xlsx")), read(CLEAN))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a,b\n1,2\n", "not the survey's table"),
        (CLEAN.replace("2019,4", "2019,5"), "line 3"),
        (CLEAN.replace("4,4,4,4", "4,four,4,4"), "four"),
        (CLEAN.replace("2019,4", "2008,1"), "twice"),
        (CLEAN.replace("4,4,4,4", "0.04,0.04,0.04,0.04"), "in percent"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        read(text)
