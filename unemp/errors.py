"""Failures that a user can expect. Each message names the cause and the remedy."""


class UnempError(Exception):
    """Shown as plain text, without a traceback. Its message never holds a secret."""


class SettingsError(UnempError):
    """A flag, variable or key of `unemp.toml` is wrong."""


class DataError(UnempError):
    """The data were read but cannot be used."""


class SourceError(UnempError):
    """A service did not deliver its data."""


class FitError(UnempError):
    """A model could not be fitted, or failed its diagnostics."""


class StoreError(UnempError):
    """The store could not be read or written."""


class DeliveryError(UnempError):
    """A mail or a webhook did not go out."""
