"""`unemp panel`."""

import typer

commands = typer.Typer()
