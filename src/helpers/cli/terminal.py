"""What the commands share: messages, progress and folded lines."""

import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from helpers.runtime.runner import Runner


def notify(message: str) -> None:
    """Write a line at once."""
    print(message, file=sys.stderr, flush=True)


def wrapped(text: str) -> str:
    """Fold long lines for a terminal."""
    folder = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(folder.fill, text.splitlines()))


@contextmanager
def steps() -> Iterator[Callable[[str, str | None], None]]:
    """Show a live line for each running step, and leave a line for each finished one."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

    console = Console(stderr=True, markup=False, highlight=False)
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    tasks: dict[str, TaskID] = {}
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as display:

        def report(step: str, doing: str | None) -> None:
            if step not in tasks:
                tasks[step] = display.add_task(step)
            if doing is not None:
                display.update(tasks[step], description=f"{step}: {doing}")
                return
            finished = tasks.pop(step)
            seconds = next(task.elapsed for task in display.tasks if task.id == finished)
            display.remove_task(finished)
            console.print(f"{step}: done in {seconds:.0f} s")

        yield report


@contextmanager
def working() -> Iterator["Runner"]:
    """Give work the cache, every core and a line of progress."""
    from helpers.runtime.files import results_folder
    from helpers.runtime.runner import Runner

    with steps() as progress:
        yield Runner(
            results_folder(),
            -1,
            lambda label, done, total: progress(label, f"{done}/{total}" if done < total else None),
        )
