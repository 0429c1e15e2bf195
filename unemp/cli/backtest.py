"""`unemp backtest`."""

import typer

commands = typer.Typer()
