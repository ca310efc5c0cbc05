"""The error for anything that the user can put right."""


class InputError(ValueError):
    """Bad input. The message names the cause, and commands print it without a traceback."""


def some(faults: list[str], separator: str = "\n") -> str:
    """Join the first few of a list of faults, and count the rest.

    Examples
    --------
    >>> some(list("abcdefghijkl"), ", ")
    'a, b, c, d, e, f, g, h, i, j, and 2 more'
    """
    more = [f"and {len(faults) - 10} more"] if len(faults) > 10 else []
    return separator.join(faults[:10] + more)
