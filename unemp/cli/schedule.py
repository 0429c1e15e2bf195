"""`unemp schedule`."""

import typer

commands = typer.Typer()
