"""The losses that FFmpeg passes over in silence: it takes these formats' length from the file."""

from pathlib import Path

# A recorder that cannot go back to its header leaves 0 there, or a size near the largest.
_UNKNOWN_SIZE = 0x7FFF0000
_WAV_HEADER = 64
_LONGEST_OGG_PAGE = 65307
_OGG_HEADER = 27


def framing_fault(path: Path, form: str) -> str | None:
    """Say how a file's size disagrees with its own framing. `form` is FFmpeg's name for it."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if form == "wav" and file.read(4) == b"RIFF":
            stated = 8 + int.from_bytes(file.read(4), "little")
            if not _WAV_HEADER < stated < _UNKNOWN_SIZE:
                return None
            file.seek(stated)
            # Some writers count the first eight bytes too, and taggers append an ID3 block.
            if stated > size + 8:
                return f"it is cut short: its header states {stated:,} bytes, but it has {size:,}"
            if stated < size - 4096 and not file.read(4).lstrip(b"\0").upper().startswith(b"ID3"):
                return (
                    f"its header states {stated:,} bytes, but it has {size:,}, "
                    "so part of the sound would be lost"
                )
        if form == "ogg":
            file.seek(max(size - _LONGEST_OGG_PAGE, 0))
            page = b"".join(file.read().rpartition(b"OggS\0")[1:])
            lengths = page[_OGG_HEADER - 1] if len(page) >= _OGG_HEADER else 0
            if len(page) < _OGG_HEADER + lengths + sum(page[_OGG_HEADER:][:lengths]):
                return "it is cut short: its last Ogg page is incomplete"
    return None
