"""`unemp fit`."""

import typer

commands = typer.Typer()
