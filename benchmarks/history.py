"""Many tiny sessions in many projects, and a long git history with one file that keeps growing."""

import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from benchmarks.bubbles import call, user
from benchmarks.generator import write_database
from benchmarks.texts import Texts

_START = datetime(2025, 1, 6, 9, tzinfo=UTC)
_OTHER_PROJECTS = 200
_LONG_FILE = "src/steps.py"


def generate(store: Path, repository: Path, commits: int) -> None:
    """Each commit has a session that wrote it, and another project has one too."""
    rows: list[tuple[str, object]] = []
    subprocess.run(["git", "init", "-q", "-b", "main", repository], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=repository, stdin=subprocess.PIPE) as git:
        assert git.stdin
        long_text = ""
        for number in range(commits):
            texts, time = Texts(number), _START + timedelta(hours=number)
            step = f"def step_{number}():\n    return {texts.name()}({number}, {texts.name()})\n"
            added = {_LONG_FILE: step, f"src/part{number % 50}/module{number}.py": texts.code(500) + "\n"}
            rows += _session(texts, repository.as_posix(), time, added)
            other = f"/srv/project{number % _OTHER_PROJECTS}"
            rows += _session(texts, other, time, {texts.path(): texts.code(500)})
            long_text += step
            git.stdin.writelines(_commit(time + timedelta(minutes=5), added | {_LONG_FILE: long_text}))
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=repository, check=True)
    write_database(store / "globalStorage" / "state.vscdb", rows)


def _session(
    texts: Texts, folder: str, time: datetime, added: dict[str, str]
) -> Iterator[tuple[str, object]]:
    bubbles = [user(texts.sentence())]
    for path, text in added.items():
        lines = [f"+ {line}" for line in text.splitlines()]
        chunk = {"diffString": "\n".join(lines), "linesAdded": len(lines), "linesRemoved": 0}
        bubbles.append(call("search_replace", {"relativeWorkspacePath": path}, {"diff": {"chunks": [chunk]}}))
    session, headers = texts.id(), [{"bubbleId": texts.id(), "type": one["type"]} for one in bubbles]
    composer = {
        "composerId": session,
        "createdAt": int(time.timestamp() * 1000),
        "workspaceIdentifier": {"id": folder, "uri": {"scheme": "file", "path": folder}},
        "fullConversationHeadersOnly": headers,
    }
    yield f"composerData:{session}", composer
    for header, bubble in zip(headers, bubbles, strict=True):
        yield f"bubbleId:{session}:{header['bubbleId']}", bubble | header | {"createdAt": time.isoformat()}


def _commit(time: datetime, files: dict[str, str]) -> Iterator[bytes]:
    yield b"commit refs/heads/main\ncommitter Ann <ann@example.com> %d +0000\n" % time.timestamp()
    yield b"data 10\nAdd a step\n"
    for path, text in files.items():
        yield b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(text.encode()), text.encode())


@click.command(help=__doc__)
@click.argument("store", type=click.Path(path_type=Path))
@click.argument("repository", type=click.Path(resolve_path=True, path_type=Path))
@click.option("--commits", type=click.IntRange(1), default=1000, show_default=True)
def main(store: Path, repository: Path, commits: int) -> None:
    generate(store, repository, commits)


if __name__ == "__main__":
    main()
