"""Downloads are tested against a repository made here, never over a network."""

import dataclasses
import hashlib
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import InputError
from helpers.corpora import store as store_module
from helpers.corpora.choice import locate_vowels
from helpers.corpora.registry import Corpus, registry
from helpers.corpora.store import CorpusUnavailable, Store

WANTED = {"LICENSE": b"terms\n", "set/a/take_1.txt": b"one\r\ntwo\n", "set/b/take_2.txt": b"\0\1"}
UNWANTED = {"set/a/take_x.txt": b"no", "set/a/deep/take_1.txt": b"no", "set/LICENSE": b"no"}


@pytest.fixture
def corpus(git, tmp_path):
    upstream = tmp_path / "upstream"

    def run(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        plain = ["-c", "core.autocrlf=false", "-c", "commit.gpgsign=false"]
        return subprocess.check_output([git, *identity, *plain, *words], cwd=upstream, text=True)

    for name, content in (WANTED | UNWANTED).items():
        (upstream / name).parent.mkdir(parents=True, exist_ok=True)
        (upstream / name).write_bytes(content)
    run("init", "--quiet")
    run("config", "uploadpack.allowFilter", "true")
    run("config", "uploadpack.allowAnySHA1InWant", "true")
    run("add", ".")
    (upstream / ".gitattributes").write_text("* text eol=crlf\n")
    run("add", ".gitattributes")
    run("commit", "--quiet", "-m", "Publish")
    commit = run("rev-parse", "HEAD").strip()
    (upstream / "LICENSE").write_text("changed later")
    run("commit", "--quiet", "-m", "Move on", "LICENSE")
    listing = "".join(f"{hashlib.sha256(v).hexdigest()}  {k}\n" for k, v in sorted(WANTED.items()))
    return Corpus(
        name="toy",
        description="",
        repository=upstream.as_uri(),
        commit=commit,
        paths=["LICENSE", "set/*/take_[0-9].txt"],
        files=3,
        megabytes=0.5,
        digest=hashlib.sha256(listing.encode()).hexdigest(),
        terms="Share alike",
        credit="The makers",
    )


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "corpora", offline=False, owned=True)


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_a_download_brings_the_listed_bytes_once_and_states_size_and_terms(corpus, store):
    said = []
    assert store.status(corpus) == "absent"
    with ThreadPoolExecutor(3) as pool:
        (folder,) = set(pool.map(lambda _: store.fetch(corpus, said.append), range(3)))
    assert contents(folder) == WANTED
    assert store.status(corpus) == "ready"
    (message,) = said
    assert all(fact in message for fact in ("0.5 MB", "Share alike", "The makers"))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"digest": "0" * 64}, "discarded"), ({"commit": "1" * 40}, "could not download")],
)
def test_a_bad_download_leaves_nothing(corpus, store, change, message):
    with pytest.raises(CorpusUnavailable, match=message):
        store.fetch(dataclasses.replace(corpus, **change), print)
    assert not any(path.is_dir() for path in store.folder.iterdir())


def test_an_interrupted_download_is_not_used_and_the_next_one_clears_up(corpus, store, monkeypatch):
    def interrupted(corpus, repository, tree, command):
        (tree / "LICENSE").write_bytes(WANTED["LICENSE"])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store_module, "_git", interrupted)
        store.fetch(corpus, print)
    assert store.status(corpus) == "absent"
    (store.folder / ".toy.partial-killed" / "tree").mkdir(parents=True)
    assert contents(store.fetch(corpus, print)) == WANTED
    assert [path.name for path in store.folder.iterdir() if path.is_dir()] == ["toy"]


@pytest.mark.parametrize("damage", [lambda p: p.write_bytes(b"terns\n"), lambda p: p.unlink()])
def test_a_damaged_copy_is_replaced_in_our_cache_but_left_alone_in_the_users_folder(
    corpus, store, damage
):
    folder = store.fetch(corpus, print)
    damage(folder / "LICENSE")
    damaged = contents(folder)
    assert store.status(corpus) == "damaged"
    for other in ({"owned": False}, {"offline": True}):
        with pytest.raises(CorpusUnavailable, match="is damaged"):
            dataclasses.replace(store, **other).fetch(corpus, print)
    assert contents(folder) == damaged
    assert contents(store.fetch(corpus, print)) == WANTED


def test_a_mirror_is_read_without_being_written_to(corpus, store, tmp_path, monkeypatch):
    mirror = tmp_path / "mirror"
    shutil.copytree(store.fetch(corpus, print), mirror / "toy")
    (mirror / "toy" / "set" / "a" / ".DS_Store").touch()
    before = contents(mirror)
    monkeypatch.setenv("SPEAKERBOOK_DATA", str(mirror))
    assert Store.from_environment().fetch(corpus, pytest.fail) == mirror / "toy"
    assert contents(mirror) == before


def test_offline_forbids_a_download(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("SPEAKERBOOK_DATA", str(tmp_path / "empty"))
    with pytest.raises(CorpusUnavailable, match="SPEAKERBOOK_OFFLINE"):
        Store.from_environment().fetch(corpus, pytest.fail)
    assert not (tmp_path / "empty").exists()


def test_a_machine_without_git_is_told_so(corpus, store, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CorpusUnavailable, match="needs git"):
        store.fetch(corpus, print)


def test_only_auto_falls_back_on_synthetic_voices_and_it_says_so(tmp_path):
    empty, said = Store(tmp_path, offline=True, owned=True), []
    assert locate_vowels("auto", empty, said.append) is None
    assert "SYNTHETIC" in said[0]
    with pytest.raises(InputError, match="spanish-vowels is not in"):
        locate_vowels("spanish-vowels", empty, said.append)


def test_the_registry_matches_every_corpus_on_this_machine(spanish_folder):
    store = Store.from_environment()
    assert [name for name, corpus in registry().items() if store.status(corpus) == "damaged"] == []
