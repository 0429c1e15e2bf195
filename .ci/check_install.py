"""Run by an installed copy: every module of the checkout imports, and the main job works."""

import importlib
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

checkout, extras = Path(sys.argv[1]), sys.argv[2:]
for path in [*checkout.glob("unemp/**/*.py"), *checkout.glob("flows/**/*.py")]:
    name = ".".join(path.relative_to(checkout).with_suffix("").parts).removesuffix(".__init__")
    spec = find_spec(name if name.startswith("unemp") else f"unemp.{name}")
    assert spec, f"{name} is not installed"
    assert Path(spec.origin).is_relative_to(sys.prefix), spec.origin
    lacks_its_extra = name == "flows.chunks" and "dask" not in extras
    if not name.endswith("__main__") and not lacks_its_extra:
        importlib.import_module(spec.name)

command = [Path(sys.prefix, "bin", "unemp"), "run", "--source", "sample", "--json"]
command += ["--store", Path(sys.prefix, "store")]
for status in ("published", "unchanged"):
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert result["status"] == status, result["status"]
    assert not result["failures"], result["failures"]
    assert "<html" in Path(result["files"]["html"]).read_text(encoding="utf-8")
print(result["headline"])
