"""The error that the database layer raises."""


class DatabaseError(Exception):
    """The database cannot do what was asked. The message says what to do."""
