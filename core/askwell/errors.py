"""Failures that a user can act on. Any other exception is a bug."""


class AskwellError(Exception):
    """Its message names the cause and, where there is one, the way out."""


class ModelUnavailable(AskwellError):
    """A model is not on this computer and could not be downloaded."""


class ProjectDamaged(AskwellError):
    """The project file cannot be trusted. Nothing more is written to it; `Project.recover` saves what it holds."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
