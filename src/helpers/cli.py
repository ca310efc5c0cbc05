"""The `speakerbook` command. Each command imports its own work, so that `--help` is quick."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from helpers.errors import InputError

app = typer.Typer(
    help="An interactive book on speaker recognition.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


# Typer has no repeated option with two values, so `-p` arrives among the extra arguments.
@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def build(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the site.")] = Path(
        "_build/html"
    ),
    serve: Annotated[
        bool, typer.Option("--serve", help="Then serve the site to this machine only.")
    ] = False,
) -> None:
    """Build the site. DIR/index.html opens it.

    Each -p NAME VALUE sets corpus, lpc_order, threshold or seed in every chapter.
    """
    from helpers.publishing.parameters import parse_parameters

    parameters = parse_parameters(context.args)

    from helpers.publishing.site import build_site
    from helpers.publishing.sources import find_book

    out = out.expanduser().absolute()
    with _steps() as progress:
        build_site(find_book(Path.cwd()), out, parameters, _notify, progress)
    print(f"The site is at {out / 'index.html'}")
    if serve:
        _serve(out)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write an editable copy of the book's sources."""
    from helpers.publishing.sources import copy_book

    copy_book(folder)
    print(f"Run `speakerbook build` or `jupyter lab` in {folder}")


@app.command()
def data(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Corpora to download.")
    ] = None,
) -> None:
    """List the corpora, or download the named ones."""
    from helpers.corpora.registry import find_corpus, registry
    from helpers.corpora.store import Store

    store = Store.from_environment()
    for corpus in [find_corpus(name) for name in names or []]:
        print(f"{corpus.name} is ready in {store.fetch(corpus, _notify)}")
    if not names:
        print(f"Corpora in {store.folder}")
        for corpus in registry().values():
            print(f"\n{corpus.name}: {store.status(corpus)}, {corpus.megabytes:g} MB")
            print(f"  {corpus.description}\n  Credit: {corpus.credit}\n  Terms: {corpus.terms}")


@app.command()
def results(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a table is stale.")
    ] = False,
) -> None:
    """Measure the Results page's tables again, into the book's data/results."""
    from helpers.publishing.results import stale_tables
    from helpers.publishing.sources import find_book
    from helpers.runtime.files import PACKAGE, write_whole

    book = find_book(Path.cwd())
    if book.is_relative_to(PACKAGE) and not check:
        raise InputError("run this in a copy of the book, which `speakerbook init DIR` makes")
    with _steps() as progress:
        stale = stale_tables(
            book,
            _notify,
            lambda label, done, total: progress(label, f"{done}/{total}" if done < total else None),
        )
    for path, text in stale.items():
        if not check:
            write_whole(path, text.encode())
        print(f"{path} is stale; it should be:\n{text}" if check else f"Wrote {path}")
    if check and stale:
        raise typer.Exit(1)
    print("The tables are current.")


def main() -> None:
    """Run the command. Bad input ends in a short message and exit status 2."""
    try:
        app()
    except (InputError, OSError) as error:
        _notify(f"speakerbook: {error}")
        sys.exit(2)


def _notify(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def _steps() -> Iterator[Callable[[str, str | None], None]]:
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


def _serve(folder: Path) -> None:
    from functools import partial
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        print(f"Serving it at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
        server.serve_forever()
