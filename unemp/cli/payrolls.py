"""`unemp payrolls`."""

import typer

commands = typer.Typer()
