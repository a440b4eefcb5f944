"""The errors that models raise."""


class ModelError(Exception):
    """A method cannot run on this input. The message says why."""


class ConvergenceError(ModelError):
    """An iteration did not reach its tolerance."""
