"""Where JAX runs, and how its compiled code is kept."""

import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Literal, ParamSpec, TypeVar

import jax
from jax.experimental.xla_metadata import set_xla_metadata

from unemp.errors import SettingsError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def start(cache_dir: Path, device: Literal["auto", "cpu", "gpu"] = "auto") -> str:
    """Keep compiled code under `cache_dir`, choose the device, and return the device's name."""
    # JAX would otherwise reserve most of a GPU's memory, and a second run could not start.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax.config.update("jax_compilation_cache_dir", str(cache_dir / "jax"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    try:
        chosen = jax.devices(None if device == "auto" else device)[0]
    except RuntimeError:
        raise SettingsError(
            f"The device is set to {device}, but JAX finds none. "
            "Install the `cuda` extra on a machine with a GPU, or set UNEMP_DEVICE=auto."
        ) from None
    jax.config.update("jax_default_device", chosen)
    return device_name()


def device_name() -> str:
    """The device that computations go to: `cpu`, or for example `gpu (NVIDIA H100)`."""
    device = jax.default_device.value or jax.devices()[0]
    return "cpu" if device.platform == "cpu" else f"{device.platform} ({device.device_kind})"


def random_key(seed: int) -> jax.Array:
    """A Philox key: on a CPU it draws faster than JAX's default, Threefry."""
    return jax.random.key(seed, impl="philox2x32")


def one_kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Have XLA compile `function` to a single CPU kernel when it is called under `jit`.

    XLA otherwise dispatches each operation of a loop on its own, which costs several times
    the arithmetic when arrays are tiny.
    """
    compiled = jax.jit(function)

    @wraps(function)
    def hinted(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        result: Result = compiled(*args, **kwargs)
        if device_name() != "cpu":
            return result
        marked: Result = set_xla_metadata(result, xla_cpu_small_call="true", inlineable="false")
        return marked

    return hinted
