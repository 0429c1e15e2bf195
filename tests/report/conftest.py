import pytest

import unemp


@pytest.fixture(scope="session")
def through_2019():
    """The whole report, but for a backtest from fewer Decembers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("unemp.report.backtest.MOST_ORIGINS", 3)
        return unemp.make_report("sample", through="2019-12")
