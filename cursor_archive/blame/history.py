"""Asks git for commits, what they changed, and which commit each line of a file is from."""

import io
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cursor_archive.support import git
from cursor_archive.support.errors import GitError

LARGEST_FILE = 4 * 2**20

_LOG = ("rev-list", "--format=%P%x00%at%x00%ct%x00%s", "--encoding=UTF-8")
_DIFF = ("diff-tree", "--stdin", "-r", "-M", "--root", "--no-ext-diff", "--no-textconv")
_PATCH_HEADER = re.compile(rb"\n(?:index (\w+)\.\.(\w+)|@@ -\S+ \+(\d+)(?:,(\d+))? @@)")
_BLAME_HEADER = re.compile(rb"([0-9a-f]{40,64}) (\d+) \d+")
_MOST_PATHSPECS = 100


class Commit(NamedTuple):
    hash: str
    parents: tuple[str, ...]
    authored: int
    committed: int
    """An amend, a squash and a rebase keep `authored`, and can take in what was written until this time."""
    subject: str


class Change(NamedTuple):
    """A file that a commit added or changed."""

    path: str
    old_path: str
    blob: str
    old_blob: str

    @property
    def is_new(self) -> bool:
        return not self.old_blob.strip("0")


class Origin(NamedTuple):
    """A line of a file, and where it first appeared."""

    number: int
    text: str
    commit: str | None
    """None if it is not committed."""
    path: str
    """In that commit, or else in HEAD."""
    number_there: int


def commits_in(root: Path, revisions: Sequence[str]) -> list[Commit]:
    """Newest first."""
    return _commits(git.output(root, *_LOG, "--end-of-options", *revisions, "--"))


def commits_since(root: Path, seconds: float, *tips: str) -> list[Commit]:
    return _commits(git.output(root, *_LOG, f"--max-age={int(seconds)}", *tips, "--"))


def commits_to(root: Path, revisions: str, path: str, since: float | None) -> list[Commit]:
    limit = () if since is None else (f"--max-age={int(since)}",)
    return _commits(git.output(root, *_LOG, *limit, "--no-merges", revisions, "--", f":(literal){path}"))


def files_at_head(root: Path) -> set[str]:
    listed = git.output(root, "ls-tree", "-r", "-z", "--name-only", "HEAD") if git.head(root) else b""
    return set(os.fsdecode(listed).split("\0"))


def commits_named(root: Path, hashes: Collection[str]) -> list[Commit]:
    return _commits(git.output(root, *_LOG, "--no-walk", "--stdin", stdin=hashes)) if hashes else []


def changes_of(root: Path, commits: Iterable[Commit]) -> dict[str, list[Change]]:
    """By commit, against its first parent."""
    fields = iter(os.fsdecode(git.output(root, *_DIFF, "--raw", "-z", stdin=_pairs(commits))).split("\0"))
    changes: dict[str, list[Change]] = {}
    for field in fields:
        if not field.startswith(":"):
            current = changes.setdefault(field, [])
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        if mode.startswith("100") and old_mode.startswith(("100", "000")) and blob != old_blob:
            current.append(Change(path, old_path, blob, old_blob))
    return changes


def added_lines(
    root: Path, commits: Iterable[Commit], changes: Iterable[Change]
) -> dict[tuple[str, str], set[int]]:
    """The numbers of the lines that differ by more than white space, by the old and the new blob."""
    paths = {f":(literal){path}" for change in changes for path in (change.path, change.old_path)}
    patch = git.output(
        root,
        *("-c", f"core.bigFileThreshold={LARGEST_FILE}", *_DIFF, "-p", "-U0", "-w", "--full-index", "--"),
        *(paths if len(paths) <= _MOST_PATHSPECS else ()),
        stdin=_pairs(commits),
    )
    added: dict[tuple[str, str], set[int]] = {}
    for old_blob, blob, start, length in _PATCH_HEADER.findall(patch):
        if blob:
            numbers = added.setdefault((old_blob.decode(), blob.decode()), set())
        else:
            numbers.update(range(int(start), int(start) + int(length or 1)))
    return added


def sizes(root: Path, names: Collection[str]) -> dict[str, int]:
    """Of blobs, given by hash or as `commit:path`. Those that do not exist are left out."""
    names = [name for name in names if "\n" not in name]
    answers = git.output(root, "cat-file", "--batch-check=%(objectsize)", stdin=names).split(b"\n")
    return {name: int(size) for name, size in zip(names, answers, strict=False) if size.isdigit()}


def contents(root: Path, names: Collection[str]) -> dict[str, bytes]:
    """Of those blobs that exist and are not too large."""
    wanted = {name: size for name, size in sizes(root, names).items() if size <= LARGEST_FILE}
    stream, found = io.BytesIO(git.output(root, "cat-file", "--batch", stdin=wanted)), {}
    for name, size in wanted.items():
        stream.readline()
        found[name] = stream.read(size + 1)[:-1]
    return found


def text_of(file: Path) -> bytes:
    if file.stat().st_size > LARGEST_FILE:
        raise GitError(f"{file} is larger than {LARGEST_FILE // 2**20} MB, which is the most that is traced")
    if b"\0" in (text := file.read_bytes()):
        raise GitError(f"{file} is not a text file")
    return text


def origins(root: Path, path: str, text: bytes) -> list[Origin]:
    """For the file on disk. Git follows renames and moved lines, and passes over changes of white space."""
    if not (git.head(root) and sizes(root, [f"HEAD:{path}", f":0:{path}", f":2:{path}"])):
        lines = text.decode(errors="replace").removesuffix("\n").split("\n") if text else []
        return [Origin(number, line, None, path, number) for number, line in enumerate(lines, 1)]
    moved = _blame(root, path, "-M", "-C")
    uses = Counter(origin[2:] for origin in moved)
    if max(uses.values(), default=0) > 1:
        # Git takes a copy for a move. Whoever repeated some lines did so for reasons of their own.
        pairs = zip(moved, _blame(root, path), strict=True)
        moved = [origin if uses[origin[2:]] == 1 else plain for origin, plain in pairs]
    return moved


def _blame(root: Path, path: str, *flags: str) -> list[Origin]:
    listed = git.output(root, "blame", "--porcelain", "-w", "--no-textconv", *flags, "--", path)
    found: list[Origin] = []
    paths: dict[str | None, str] = {}
    commit, number_there = None, 0
    for line in listed.split(b"\n"):
        if line.startswith(b"\t"):
            text = line[1:].decode(errors="replace")
            found.append(Origin(len(found) + 1, text, commit, paths.get(commit, path), number_there))
        elif header := _BLAME_HEADER.match(line):
            commit, number_there = header[1].decode() if header[1].strip(b"0") else None, int(header[2])
        elif line.startswith(b"filename " if commit else b"previous "):
            paths[commit] = _unquoted(line.split(b" ", 1 if commit else 2)[-1])
    return found


def _unquoted(name: bytes) -> str:
    """Git writes an unusual name as a string of C."""
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(name)


def _commits(listed: bytes) -> list[Commit]:
    lines = listed.decode(errors="replace").split("\n")
    commits = []
    for header, line in zip(lines[::2], lines[1::2], strict=False):
        parents, authored, committed, subject = line.split("\0", 3)
        times = int(authored or 0), int(committed or 0)
        commits.append(Commit(header.split()[1], tuple(parents.split()), *times, subject))
    return commits


def _pairs(commits: Iterable[Commit]) -> list[str]:
    return [" ".join((commit.hash, *commit.parents[:1])) for commit in commits]
