"""Imports run one way, and importing costs nothing that a command does not need."""

import ast
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.conftest import ROOT

# Each may import only those before it.
LAYERS = [
    "errors", "settings", "data", "seasonal", "models", "payrolls", "signals", "evaluation",
    "brief", "report", "panel", "delivery", "job", "api", "cli",
]  # fmt: skip
SOURCES = sorted(path.relative_to(ROOT) for path in ROOT.glob("unemp/**/*.py"))
MODULES = [
    ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    for path in SOURCES
    if path.stem != "__main__"
]


def layers_imported_by(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        else:
            continue
        yield from (name.split(".")[1] for name in names if name.startswith("unemp."))


def loaded_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


def importing(modules):
    return "\n".join(f"import {name}" for name in modules)


def test_imports_run_one_way():
    upward = [
        (str(path), imported)
        for path in SOURCES
        if (own := path.parts[1].removesuffix(".py")) in LAYERS
        for imported in layers_imported_by(path)
        if imported in LAYERS[LAYERS.index(own) + 1 :]
    ]
    assert upward == []


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.parts) for path in SOURCES} <= set(listed)


def test_importing_starts_no_jax_backend_and_opens_no_connection():
    guard = "sys.addaudithook(lambda event, _: event == 'socket.connect' and sys.exit(event))"
    check = "from jax._src import xla_bridge\nassert not xla_bridge.backends_are_initialized()"
    assert "prefect" not in loaded_after(f"{guard}\n{importing(MODULES)}\n{check}")


def test_the_numeric_code_runs_on_a_bare_image():
    numeric = ("unemp.models", "unemp.signals", "unemp.evaluation")
    loaded = loaded_after(importing(name for name in MODULES if name.startswith(numeric)))
    assert not loaded & {"prefect", "boto3", "pydantic"}


@pytest.mark.parametrize("module", ["unemp", "unemp.cli"])
def test_help_imports_nothing_heavy(module):
    assert not loaded_after(f"import {module}") & {"numpy", "pandas", "jax", "pydantic"}


def test_a_process_that_starts_in_a_clone_finds_its_flows_and_templates(tmp_path):
    for folder in ("unemp", "flows", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    script = "import unemp.flows as a, unemp.templates as b; print(a.__file__, b.__file__)"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert found.count(str(tmp_path)) == 2
