"""The step that fits the models and makes the edition. It alone needs JAX."""

import platform
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from unemp.brief.options import Edition
from unemp.job.inputs import Inputs, code_digest, unpack
from unemp.settings import Settings

LIBRARIES = ("unemp", "jax", "jaxlib", "numpyro", "numpy", "scipy", "pandas", "scikit-learn")


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    edition: Edition
    device: str
    versions: Mapping[str, str]  # on the machine that made the edition
    warnings: tuple[str, ...] = ()  # for the operator


Analyst = Callable[[Inputs, Settings], Analysis]


def analyse(inputs: Inputs, settings: Settings) -> Analysis:
    """Make the edition in this process. Of `settings`, only the device and the cache count."""
    from unemp.models import runtime

    device = runtime.start(settings.cache_dir, settings.device)
    from unemp.brief.edition import make_edition

    edition = make_edition(inputs.history, inputs.options, inputs.context)
    versions = {"code": code_digest(), "python": platform.python_version()}
    return Analysis(edition, device, versions | {name: version(name) for name in LIBRARIES})


def analyse_files(
    files: Mapping[str, bytes], settings: Settings, analyst: Analyst = analyse
) -> Analysis:
    with TemporaryDirectory() as scratch:
        return analyst(unpack(files, Path(scratch)), settings)


def recompute(folder: Path, settings: Settings, analyst: Analyst = analyse) -> Edition:
    """Make a stored run's edition again, from a copy of its folder alone."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return analyse_files(files, settings, analyst).edition
