"""`unemp doctor`."""

import typer

commands = typer.Typer()
