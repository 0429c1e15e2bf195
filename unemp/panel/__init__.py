"""Many series at once: their forecasts, how widespread a rise is, and their pooled record."""
