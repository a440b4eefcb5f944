"""The errors whose messages are written for users."""

from etl.errors import InputError
from graphdb.errors import DatabaseError
from models.errors import ModelError


class RequestError(Exception):
    """What was asked for does not exist, is ambiguous or makes no sense. The message says what to do."""


USER_ERRORS = (RequestError, InputError, DatabaseError, ModelError)
