"""Forecasters: each turns a `History` into `Paths`."""
