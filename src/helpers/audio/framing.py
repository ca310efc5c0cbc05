"""The losses that FFmpeg passes over in silence: it takes these formats' length from the file."""

import re
from pathlib import Path
from typing import BinaryIO, Literal

#: A recorder that cannot go back to its header leaves 0 there, or a size of at least this.
UNKNOWN_SIZE = 0x7E000000
_LONGEST_OGG_PAGE = 65307
_OGG_HEADER = 27
_CHUNK_NAME = re.compile(rb"\0?([\w ]{4}|ID3|TAG)")


def framing_fault(path: Path, form: str) -> str | None:
    """Say how a file's size disagrees with its own framing. `form` is FFmpeg's name for it."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        if form == "wav" and head[:4] in (b"RIFF", b"RIFX"):
            return _wav_fault(file, size, "little" if head[:4] == b"RIFF" else "big")
        if form == "avi" and size < (stated := int.from_bytes(head[4:8], "little")) < UNKNOWN_SIZE:
            return _cut(stated, size)
        if form == "ogg":
            file.seek(max(size - _LONGEST_OGG_PAGE, 0))
            page = b"".join(file.read().rpartition(b"OggS\0")[1:])
            lengths = page[_OGG_HEADER - 1] if len(page) >= _OGG_HEADER else 0
            if len(page) < _OGG_HEADER + lengths + sum(page[_OGG_HEADER:][:lengths]):
                return "it is cut short: its last Ogg page is incomplete"
    return None


def _wav_fault(file: BinaryIO, size: int, order: Literal["little", "big"]) -> str | None:
    while len(header := file.read(8)) == 8:
        length = int.from_bytes(header[4:], order)
        end = file.tell() + length
        if header[:4] != b"data":
            file.seek(end + length % 2)
        elif not length or (length >= UNKNOWN_SIZE and size < UNKNOWN_SIZE):
            return None
        elif end > size:
            return _cut(end, size)
        else:
            # A recorder that crashed leaves sound, and not another chunk, past the stated end.
            file.seek(end)
            if not _CHUNK_NAME.match(tail := file.read(2**20)) and len(tail.strip(b"\0")) > 1024:
                return (
                    f"its header ends the sound at byte {end:,} of {size:,}, so some would be lost"
                )
            return None
    return None


def _cut(stated: int, size: int) -> str:
    return f"it is cut short: its header states {stated:,} bytes, but it has {size:,}"
