"""The seasonal model, and its uses: adjusting a series, and checking the official adjustment."""
