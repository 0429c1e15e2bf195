"""`unemp run`."""

import typer

commands = typer.Typer()
