"""What the build and a running notebook tell each other."""

import os
from collections.abc import Callable

#: Called with the name of a step and what it is doing, or None once it is done.
Progress = Callable[[str, str | None], None]

#: The build sets this in a notebook's environment, to ask for sliders that need no kernel.
STATIC = "SPEAKERBOOK_STATIC"
#: A line of a notebook's output that starts with this is progress, and is kept off the page.
PROGRESS = "[speakerbook] "


def building_site() -> bool:
    """Say whether this notebook is being run for the static site."""
    return os.environ.get(STATIC) == "1"
