"""Measures `commits` against known answers, and times it and `blame`.

    python -m benchmarks.blame REPOSITORY ARCHIVE ANSWERS

ANSWERS is a JSON list of `{commit, sessions}`: a full hash, and the ids of the sessions that count as right.
The rules were tuned on the commits whose hash starts with 0 to 3, so the others are reported apart.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import click

_TUNED_ON = "0123"
_FILES_TIMED = 10


class Run(NamedTuple):
    output: bytes
    seconds: float
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor_seconds:.2f} s of processor time)"


def run(repository: Path, cache: str, *arguments: str) -> Run:
    started, before = time.perf_counter(), os.times()
    output = subprocess.check_output(
        [sys.executable, "-m", "cursor_archive", *arguments],
        cwd=repository,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"CURSOR_ARCHIVE_CACHE": cache},
    )
    return Run(output, time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4]))


def score(first: dict[str, str], answers: dict[str, list[str]]) -> str:
    named = first.keys() & answers.keys()
    right = sum(first[commit] in answers[commit] for commit in named)
    return (
        f"{len(answers)} commits, {len(named)} get a session, {right} right: "
        f"{right / max(len(named), 1):.1%} of those, {right / max(len(answers), 1):.1%} of all"
    )


def most_changed(repository: Path) -> list[str]:
    names = subprocess.check_output(["git", "log", "-z", "--format=", "--name-only"], cwd=repository)
    counts = Counter(os.fsdecode(names).split("\0"))
    return [name for name, _ in counts.most_common() if (repository / name).is_file()][:_FILES_TIMED]


@click.command(help=__doc__)
@click.argument("repository", type=click.Path(exists=True, path_type=Path))
@click.argument("archive", type=click.Path(exists=True, resolve_path=True))
@click.argument("answers_file", metavar="ANSWERS", type=click.Path(exists=True, path_type=Path))
def main(repository: Path, archive: str, answers_file: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run(repository, cache, "commits", "--json", "--archive", archive) for _ in range(2))
        run(repository, cache, "commits", "HEAD^!", "--archive", archive)  # This compiles the secret rules.
        blames = [
            run(repository, cache, "blame", name, "--archive", archive) for name in most_changed(repository)
        ]
    commits = json.loads(warm.output)
    first = {one["commit"]: one["sessions"][0]["id"] for one in commits if one["sessions"]}
    answers = {one["commit"]: one["sessions"] for one in json.loads(answers_file.read_bytes())}
    tuned = {commit: ids for commit, ids in answers.items() if commit[0] in _TUNED_ON}
    others = {commit: ids for commit, ids in answers.items() if commit not in tuned}
    for label, part in (("Tuned on", tuned), ("The others", others), ("All", answers)):
        click.echo(f"{label}: {score(first, part)}")
    click.echo(f"commits, on {len(commits):,} commits: {cold} with no cache, then {warm}")
    median = Run(b"", *(statistics.median(times) for times in list(zip(*blames, strict=True))[1:]))
    slowest = max(blames, key=lambda one: one.seconds)
    click.echo(f"blame, on the {len(blames)} files most often changed: median {median}, slowest {slowest}")


if __name__ == "__main__":
    main()
