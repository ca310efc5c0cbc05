"""The `speakerbook` command. Each command imports its own work, so that `--help` is quick."""

import json
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from helpers.errors import InputError
from helpers.settings import LPC_ORDER, SILENCE_DB, THRESHOLD

if TYPE_CHECKING:
    from helpers.runtime.runner import Runner

Folder = Annotated[
    Path, typer.Argument(metavar="FOLDER", help="Recordings, as in Ana/a_1.m4a for Ana's unit a.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Channel = Annotated[
    str | None,
    typer.Option(help="Of files with several channels, use this: 0 or left, 1 or right, or mix."),
]
Silence = Annotated[
    float, typer.Option(help="Sound this many dB below a recording's speech is silence.")
]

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

    Each -p NAME VALUE sets corpus, lpc_order, threshold, silence_db, formant_index or seed in
    every chapter that takes it.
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
def study(
    folder: Folder,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write a report, tables and TextGrids here."),
    ] = None,
    as_json: Json = False,
    channel: Channel = None,
    silence_db: Silence = SILENCE_DB,
    lpc_order: Annotated[int, typer.Option(help="The paper system's LPC order.")] = LPC_ORDER,
    threshold: Annotated[
        float, typer.Option(help="The paper system's correlation for selecting takes.")
    ] = THRESHOLD,
    seed: Annotated[int, typer.Option(help="The seed of the splits and forests.")] = 0,
    select_first: Annotated[
        bool,
        typer.Option(
            "--select-first",
            help="Select takes by their true label before splitting, as the paper does. "
            "This flatters the scores.",
        ),
    ] = False,
) -> None:
    """Test how well three systems tell a folder's speakers apart."""
    from helpers.audio.channels import parse_channel
    from helpers.corpora.folder import read_folder
    from helpers.publishing.parameters import check_parameters

    check_parameters(lpc_order=lpc_order, threshold=threshold, seed=seed, silence_db=silence_db)
    chosen, recordings = parse_channel(channel), read_folder(folder.expanduser())

    from helpers.identification.extraction import Options
    from helpers.identification.tasks import study_recordings
    from helpers.publishing.summaries import study_json, study_text

    if out:
        from helpers.publishing.study_report import check_out, write_study

        check_out(out := out.expanduser())
    with _runner() as runner:
        result = study_recordings(
            recordings,
            Options(chosen, silence_db, lpc_order),
            runner,
            threshold=threshold,
            seed=seed,
            select_first=select_first,
        )
    if out:
        _notify(f"The report is at {write_study(result, out)}")
    print(json.dumps(study_json(result)) if as_json else _wrapped(study_text(result)))


@app.command()
def identify(
    folder: Folder,
    probes: Annotated[
        list[Path],
        typer.Argument(
            metavar="PROBE...", help="One person's new recordings, each named after its unit."
        ),
    ],
    as_json: Json = False,
    channel: Channel = None,
    silence_db: Silence = SILENCE_DB,
) -> None:
    """Say which of a folder's speakers made some new recordings, if any did."""
    from helpers.audio.channels import parse_channel
    from helpers.corpora.folder import read_folder, read_probes
    from helpers.publishing.parameters import check_parameters

    check_parameters(silence_db=silence_db)
    chosen, recordings = parse_channel(channel), read_folder(folder.expanduser())
    heard = read_probes(probe.expanduser() for probe in probes)

    from helpers.identification.extraction import Options
    from helpers.identification.tasks import identify_speaker
    from helpers.publishing.summaries import identify_json, identify_text

    with _runner() as runner:
        result = identify_speaker(recordings, heard, Options(chosen, silence_db), runner)
    print(json.dumps(identify_json(result)) if as_json else _wrapped(identify_text(result)))


@app.command()
def formants(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    preset: Annotated[
        str, typer.Option(help="phonetic for F1 to F4, or paper for Machado et al.'s tracks.")
    ] = "phonetic",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file, in place of standard output.")
    ] = None,
    channel: Channel = None,
) -> None:
    """Write a recording's formant tracks as CSV, in seconds and Hz."""
    from helpers.audio.load import load_audio
    from helpers.spectra.formants import track_formants

    if out and (out := out.expanduser()).exists():
        raise InputError(f"{out} exists already; choose another --out file")
    samples, sr = load_audio(file, channel=channel)
    try:
        tracks = track_formants(samples, sr, preset)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    tracks = tracks.round({name: 6 if name == "time" else 2 for name in tracks.columns})
    tracks.to_csv(out or sys.stdout, index=False, mode="x", lineterminator="\n")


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
    with _runner() as runner:
        stale = stale_tables(book, _notify, runner)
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


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, 100, break_long_words=False) for line in text.splitlines())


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


@contextmanager
def _runner() -> Iterator["Runner"]:
    """Give work the cache, every core and a line of progress."""
    from helpers.runtime.files import results_folder
    from helpers.runtime.runner import Runner

    with _steps() as progress:
        yield Runner(
            results_folder(),
            -1,
            lambda label, done, total: progress(label, f"{done}/{total}" if done < total else None),
        )


def _serve(folder: Path) -> None:
    from functools import partial
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    ) as server:
        print(f"Serving it at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops)", flush=True)
        server.serve_forever()
