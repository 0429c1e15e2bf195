"""Run by an installed copy: every module of the checkout imports, and the main job works."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

checkout = Path(sys.argv[1])
for path in [*checkout.glob("unemp/**/*.py"), *checkout.glob("flows/**/*.py")]:
    name = ".".join(path.relative_to(checkout).with_suffix("").parts).removesuffix(".__init__")
    if not name.endswith("__main__"):
        module = importlib.import_module(name if name.startswith("unemp") else f"unemp.{name}")
        assert Path(module.__file__).is_relative_to(sys.prefix), module.__file__

command = [Path(sys.prefix, "bin", "unemp"), "run", "--source", "sample", "--json"]
command += ["--store", Path(sys.prefix, "store")]
for status in ("published", "unchanged"):
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert result["status"] == status, result["status"]
    assert not result["failures"], result["failures"]
    assert "<html" in Path(result["files"]["html"]).read_text(encoding="utf-8")
print(result["headline"])
