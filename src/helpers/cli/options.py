"""The options that several commands take."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Channel = Annotated[
    str | None,
    typer.Option(help="Of files with several channels, use this: 0 or left, 1 or right, or mix."),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=1024, help="Use N processes, not one for each core."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Do the work on this Dask scheduler's workers."),
]
