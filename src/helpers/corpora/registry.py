"""The list of public corpora, read from `data/corpora.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from helpers.errors import InputError
from helpers.runtime.files import book_folder, digest_files, matching_files


@dataclass(frozen=True)
class Corpus:
    """Some files of a git repository at one commit."""

    name: str
    description: str
    repository: str
    commit: str
    #: Globs from the repository's root.
    paths: list[str]
    files: int
    megabytes: float
    #: What `helpers.runtime.files.digest_files` gives for the files.
    digest: str
    terms: str
    credit: str

    def fault(self, folder: Path) -> str | None:
        """Say how a folder differs from the corpus, or return None if it holds it whole."""
        found = matching_files(folder, self.paths)
        if len(found) != self.files:
            return (
                f"it has {len(found)} of the corpus's kind of file, where {self.files} are expected"
            )
        if digest_files(folder, found) != self.digest:
            return "its files differ from the published ones"
        return None


def registry() -> dict[str, Corpus]:
    """Return every corpus by name."""
    entries = tomllib.loads((book_folder() / "data" / "corpora.toml").read_text(encoding="utf-8"))
    return {name: Corpus(name, **entry) for name, entry in entries.items()}


def find_corpus(name: str) -> Corpus:
    """Look a corpus up by name."""
    corpora = registry()
    if name not in corpora:
        raise InputError(f"unknown corpus {name!r}; the corpora are {', '.join(corpora)}")
    return corpora[name]
