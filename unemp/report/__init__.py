"""The model report: the mean-reversion models examined, one chapter to a module."""
