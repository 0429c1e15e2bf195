"""The command line. Each command has a module here, and imports what is heavy only when it runs."""

import atexit
import gc
import logging
import sys

import typer

from unemp.cli import backtest, data, doctor, fit, panel, payrolls, report, run, schedule, seasonal
from unemp.errors import UnempError

app = typer.Typer(
    help="Nowcasts and alerts for the US labour market.",
    add_completion=False,
    pretty_exceptions_enable=False,  # a pretty traceback shows local variables, secrets included
    rich_markup_mode=None,
)
for module in (run, data, fit, backtest, payrolls, seasonal, panel, report, schedule, doctor):
    app.add_typer(module.commands)


def main() -> None:
    # Imports and JAX's tracing make millions of lasting objects. Searching them for cycles, as
    # they are made and again at exit, would take a fifth of a run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    log = logging.getLogger("unemp")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="unemp", standalone_mode=False))
    except typer.TyperException as error:  # Typer's own report of a wrong flag takes four lines
        print(f"unemp: {error.format_message()}\nAdd --help to see the options.", file=sys.stderr)
        sys.exit(error.exit_code)
    except UnempError as error:
        sys.exit(f"unemp: {error}")
