"""The command line. Each command has a module here, and imports what is heavy only when it runs."""

import logging
import sys

import typer

from unemp.cli import backtest, data, doctor, fit, panel, payrolls, report, run, schedule, seasonal
from unemp.errors import UnempError

app = typer.Typer(
    help="Nowcasts and alerts for the US labour market.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # a pretty traceback shows local variables, secrets included
    rich_markup_mode=None,
)
for module in (run, data, fit, backtest, payrolls, seasonal, panel, report, schedule, doctor):
    app.add_typer(module.commands)


def main() -> None:
    log = logging.getLogger("unemp")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app()
    except UnempError as error:
        sys.exit(f"unemp: {error}")
