"""`unemp seasonal`."""

import typer

commands = typer.Typer()
