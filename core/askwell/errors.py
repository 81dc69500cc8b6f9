"""Failures that a user can act on. Any other exception is a bug."""


class AskwellError(Exception):
    """Its message names the cause and, where there is one, the way out."""


class ModelUnavailable(AskwellError):
    """A model is not on this computer and could not be downloaded."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
