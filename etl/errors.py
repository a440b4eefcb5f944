"""The error that reading raises."""


class InputError(Exception):
    """A file or an API answer cannot be used. The message names the cause and the place."""
