"""The error for anything that the user can put right."""


class InputError(ValueError):
    """Bad input. The message names the cause, and commands print it without a traceback."""
