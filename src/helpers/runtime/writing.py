"""Write files so that no reader, and no later run, can take a part of one for the whole."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

#: What a file is called until it is whole. Only a process that was killed outright leaves one.
PARTIAL = ".speakerbook-partial-*"


@contextmanager
def staged(paths: Iterable[Path]) -> Iterator[dict[Path, Path]]:
    """Give each path a stand-in to write. If the block ends well, they all take their places."""
    # The ending stays, since a writer may choose its format by it.
    stand_ins = {p: p.with_name(PARTIAL.replace("*", uuid.uuid4().hex + p.suffix)) for p in paths}
    try:
        for folder in {path.parent for path in stand_ins}:
            folder.mkdir(parents=True, exist_ok=True)
        yield stand_ins
        for path, stand_in in stand_ins.items():
            stand_in.replace(path)
    except BaseException:
        for stand_in in stand_ins.values():
            with suppress(OSError):
                stand_in.unlink()
        raise


def write_together(files: dict[Path, bytes]) -> None:
    """Write all the files or, if the disk cannot hold them, change none."""
    with staged(files) as stand_ins:
        for path, content in files.items():
            try:
                stand_ins[path].write_bytes(content)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None


def write_whole(path: Path, content: bytes) -> None:
    """Write one file, or leave it as it was."""
    write_together({path: content})


def sweep(paths: Iterable[Path]) -> None:
    """Remove the stand-ins that a killed run left beside these files."""
    for folder in {path.parent for path in paths}:
        for stand_in in folder.glob(PARTIAL):
            stand_in.unlink(missing_ok=True)
