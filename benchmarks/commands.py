"""Times every command but `build` and `serve`, on the demo's sessions and on any that the flags add.

They run in a team's repository, after an export and a commit, with a home folder of their own.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.blame import most_changed
from benchmarks.timing import Cost, measure

_COMMAND = (sys.executable, "-m", "cursor_archive")
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_CONFIG = """
site_name: Logs
plugins:
  - cursor-archive: {archive: sessions, projects: all, sources: [../stores]}
"""
_DEMO = """
from pathlib import Path
from cursor_archive import demo
demo.write_demo_stores(Path("stores"))
demo.write_demo_repositories(Path("demo-code"), Path("logs/sessions").resolve())
"""
_UNTIL_THE_LIST_IS_DRAWN = """
import os, pty, sys
process, terminal = pty.fork()
if not process:
    os.execv(sys.argv[1], sys.argv[1:])
shown = b""
while b"q quit" not in shown:
    shown = shown[-10:] + os.read(terminal, 2**16)
os.kill(process, 9)
os.wait()
"""
_TYPICAL_CALLS = 50


@dataclass(frozen=True)
class Case:
    name: str
    arguments: tuple[object, ...]
    without: tuple[str, ...] = ()
    """The parts of the cache that are deleted first."""
    where: Path | str = "logs"
    through: tuple[str, ...] = ()
    touches: bool = False
    """A page seems to have changed, as after an export or a pull."""


@dataclass
class Team:
    folder: Path

    def set_up(self) -> None:
        """Add the demo to whatever is in `stores`, export that, and commit it."""
        (self.folder / "logs").mkdir(parents=True)
        (self.folder / "logs" / "mkdocs.yml").write_text(_CONFIG, "utf-8")
        self._run(".", sys.executable, "-c", _DEMO)
        self._run("logs", "git", "init")
        self._run("logs", "git", "config", "user.name", "Ann")
        self._run("logs", *_COMMAND, "export")
        self._run("logs", "git", "add", ".")
        self._run("logs", "git", "-c", "user.email=ann@example.com", "commit", "-m", "Add the sessions")

    def measured(self, code: Path | None, only: tuple[str, ...] = ()) -> Iterator[tuple[str, Cost]]:
        """`code` is the repository for `blame`. The folder is left as it was, apart from its cache."""
        self._run("logs", *_COMMAND, "export")
        (self.folder / "new").mkdir(exist_ok=True)
        self._run("new", "git", "init")
        session = self._typical_session()
        for case in _cases(session, code or min((self.folder / "demo-code").iterdir()), self.folder):
            if case.name.startswith(only or ""):
                for use in case.without:
                    shutil.rmtree(self.folder / "cache" / use, ignore_errors=True)
                if case.touches:
                    min((self.folder / "logs" / "sessions").glob("*/*.md")).touch()
                yield case.name, self._run(case.where, *case.through, *_COMMAND, *case.arguments)
        for made in ("new", "one"):
            shutil.rmtree(self.folder / made, ignore_errors=True)
        self._run("logs", "git", "reset", "--hard")
        self._run("logs", "git", "clean", "-d", "--force")
        self._run("logs", *_COMMAND, "private", "--undo", session)

    def _typical_session(self) -> str:
        """Its id. A session of many thousands of calls is taken if there is one."""
        listing = (*self._alone(), *_COMMAND, "list", "--archive", "sessions", "--json")
        sessions = json.loads(subprocess.check_output(listing, cwd=self.folder / "logs"))
        calls = {one["id"]: one.get("tool_calls", 0) for one in sessions if "parent" not in one}
        wanted = most if (most := max(calls.values())) > 100 * _TYPICAL_CALLS else _TYPICAL_CALLS
        return str(min(calls, key=lambda one: abs(calls[one] - wanted)))

    def _run(self, where: Path | str, *command: object) -> Cost:
        return measure(*self._alone(), *command, cwd=self.folder / where)

    def _alone(self) -> tuple[str, ...]:
        """With no other variable, since some name folders of sessions."""
        kept = (f"{name}={os.environ[name]}" for name in ("PATH", "PYTHONPATH") if name in os.environ)
        return "env", "-i", *kept, f"HOME={self.folder}/home", f"CURSOR_ARCHIVE_CACHE={self.folder}/cache"


def _cases(session: str, code: Path, folder: Path) -> list[Case]:
    archive = ("--archive", folder / "logs" / "sessions")
    blame = ("blame", most_changed(code)[0], *archive)
    in_a_terminal = (sys.executable, "-c", _UNTIL_THE_LIST_IS_DRAWN)
    return [
        Case("--help", ("--help",)),
        Case("init", ("init",), where="new"),
        Case("list", ("list",)),
        Case("list --since", ("list", "--since", "2026-06-01")),
        Case("list, all new", ("list", "../stores", "--archive", "other")),
        Case("list --archive", ("list", *archive)),
        *(
            Case(f"show {form}{label}", ("show", session, "--format", form, *flags))
            for label, flags in (("", ()), (" --archive", archive))
            for form in ("markdown", "prose", "html")
        ),
        Case("export --dry-run", ("export", "--dry-run")),
        Case("export --dry-run, all new", ("export", "--dry-run", "--archive", "other")),
        Case("export --pick, all new", ("export", "--pick", "--archive", "other"), through=in_a_terminal),
        Case("export --id, new", ("export", "--id", session[:8], "--archive", folder / "one")),
        Case("check, first after an export", ("check",)),
        Case("check, with no cache, as in CI", ("check",), without=("clean",)),
        Case("check, again, as in a hook", ("check",)),
        Case("search, first", ("search", "return"), without=("terminal",)),
        Case("search, again", ("search", "why did the tests fial")),
        Case("search, after a pull", ("search", "return"), touches=True),
        Case("commits, first", ("commits", *archive), without=("edits",), where=code),
        Case("commits, again", ("commits", *archive), where=code),
        Case("commits of one", ("commits", "HEAD~..", "--markdown", *archive), where=code),
        Case("blame, with no cache", blame, without=("edits", "clean"), where=code),
        Case("blame, again", blame, where=code),
        Case("scrub", ("scrub",)),
        Case("export --id", ("export", "--id", session[:8])),
        Case("private", ("private", session)),
        Case("remove", ("remove", session)),
    ]


@click.command(help=__doc__)
@click.option("--sessions", type=click.IntRange(1), help="Add a generated store of so many.")
@click.option("--messages", type=click.IntRange(2), help="Give each of those so many.")
@click.option(
    "--commits", type=click.IntRange(2), help="Add a history of so many, with two tiny sessions each."
)
@click.option("--corpus", type=_FOLDER, help="Add real sessions, laid out as ~/.claude is.")
@click.option("--repository", type=_FOLDER, help="The code that those wrote.")
@click.option("--only", multiple=True, metavar="START", help="Only the cases that begin so. Repeatable.")
@click.option(
    "--keep",
    type=click.Path(resolve_path=True, path_type=Path),
    help="Work in this folder. If an earlier run made it, its sessions are used again.",
)
def main(
    sessions: int | None,
    messages: int | None,
    commits: int | None,
    corpus: Path | None,
    repository: Path | None,
    only: tuple[str, ...],
    keep: Path | None,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        team = Team(folder := keep or Path(scratch).resolve() / "team")
        if not folder.exists():
            # In processes of their own, since a command's peak memory starts at that of its parent.
            module, stores = (sys.executable, "-m"), folder / "stores"
            if sessions:
                length = ("--messages", messages) if messages else ()
                measure(*module, "benchmarks.generator", stores / "large", "--sessions", sessions, *length)
            if commits:
                measure(*module, "benchmarks.history", stores / "tiny", folder / "code", "--commits", commits)
            if corpus:
                shutil.copytree(corpus / "projects", stores / "real" / "projects")
            team.set_up()
        elif not (folder / "demo-code").is_dir():
            raise click.UsageError(f"{folder} exists, and no earlier run made it")
        for name, cost in team.measured(repository or next(folder.glob("code"), None), only):
            click.echo(f"{name:<34}{cost}")


if __name__ == "__main__":
    main()
