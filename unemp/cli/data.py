"""`unemp data`."""

import typer

commands = typer.Typer()
