from functools import partial

import pandas as pd
import pytest

from unemp.errors import DataError
from unemp.evaluation import contest
from unemp.evaluation.parallel import in_threads


def test_a_contest_in_threads_is_the_contest_in_turn(sample):
    origins = list(pd.period_range("2005-01", periods=2 * contest.CHUNK + 1, freq="M"))
    run = partial(contest.run_contest, contest.entrants(["headline"]), sample, origins)
    in_turn, side_by_side = run(), run(map=in_threads)
    pd.testing.assert_frame_equal(side_by_side.forecasts, in_turn.forecasts, check_exact=True)
    pd.testing.assert_frame_equal(side_by_side.rivals, in_turn.rivals, check_exact=True)


def append_and_count(seen, chunk):
    if chunk == "bad":
        raise DataError("a bad chunk")
    seen.append(chunk)
    return len(seen)


def test_no_chunk_sees_what_another_changes():
    assert list(in_threads(partial(append_and_count, []), ["a", "b", "c"])) == [1, 1, 1]


def test_a_chunks_error_reaches_the_caller():
    with pytest.raises(DataError, match="a bad chunk"):
        list(in_threads(partial(append_and_count, []), ["a", "bad", "c"]))
