"""New data must never compile anything again."""

import os
import subprocess
import sys

import jax
import numpy as np
import pytest

from tests.histories import generated_rate, history_of
from unemp.errors import SettingsError
from unemp.models import reversion, runtime


def test_twenty_data_sets_share_one_compilation(caplog):
    def centre(number):
        level = 4 + number / 5
        history = history_of(np.round(generated_rate(700 + number, level), 1))
        posterior = reversion.fit(history, "linear", seed=number)
        reversion.simulate(posterior, history, 12, seed=number)
        return posterior.draws["ubar"].mean() - history.rate.mean()

    centre(0)
    with jax.log_compiles():
        errors = [centre(number) for number in range(1, 20)]
        assert "Compiling" not in caplog.text
        jax.jit(lambda x: x + 1)(1)
        assert "Compiling" in caplog.text
    assert np.abs(errors).max() < 0.15


def test_the_next_process_compiles_nothing_for_a_new_month(tmp_path):
    def cached_programs(month, hash_seed):
        command = [sys.executable, "-m", "unemp", "fit", "tanh", "--source", "sample"]
        variables = os.environ | {"UNEMP_CACHE_DIR": str(tmp_path), "PYTHONHASHSEED": hash_seed}
        subprocess.run([*command, "--through", month], env=variables, check=True)
        return {path.name for path in tmp_path.rglob("*-cache")}

    first = cached_programs("2026-08", "1")
    assert any("chain" in name for name in first)
    assert cached_programs("2026-09", "2") == first


def test_asking_for_a_gpu_that_is_not_there_fails_loudly(tmp_path):
    if jax.default_backend() == "gpu":
        pytest.skip("this machine has a GPU")
    with pytest.raises(SettingsError, match="UNEMP_DEVICE=auto"):
        runtime.start(tmp_path, "gpu")
