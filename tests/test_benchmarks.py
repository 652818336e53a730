import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from benchmarks import history
from benchmarks.commands import Team
from benchmarks.corpus import Corpus
from benchmarks.generator import generate
from cursor_archive.cli import main
from cursor_archive.demo import write_demo_stores
from tests.running import cli


def rows(folder):
    with closing(sqlite3.connect(folder / "globalStorage" / "state.vscdb")) as database:
        return database.execute("SELECT key, value FROM cursorDiskKV").fetchall()


def test_a_generated_store_is_the_same_each_time_and_exports_cleanly(tmp_path, archive):
    for name in ("one", "two"):
        generate(tmp_path / name, sessions=3, messages=300)
    assert rows(tmp_path / "one") == rows(tmp_path / "two")
    assert sum(key.startswith("bubbleId:") for key, _ in rows(tmp_path / "one")) == 900
    report = archive.export(tmp_path / "one", "--strict")
    assert report["written"] == 3
    assert {"home-folder", "github-token", "password"} <= report["redactions"].keys()
    pages = archive.pages().values()
    assert len({page.meta["project"] for page in pages}) == 3
    assert not [page.path.name for page in pages if 'data-kind="other"' in page.body]


def test_a_corpus_is_measured_on_a_copy_of_its_sessions_alone(tmp_path):
    write_demo_stores(tmp_path)
    (tmp_path / ".claude" / ".credentials.json").write_text("{}")
    corpus = Corpus(tmp_path / "home", Path(sys.executable).with_name("cursor-archive"), None)
    report = "\n".join(corpus.measured(tmp_path / ".claude", rounds=1))
    assert "export and build" in report
    assert list((corpus.home / "archive").rglob("*.md"))
    assert [path.name for path in (corpus.home / ".claude").iterdir()] == ["projects"]


def test_every_command_but_the_sites_is_timed_and_the_archive_is_left_as_it_was(tmp_path):
    history.generate(tmp_path / "stores" / "tiny", tmp_path / "code", commits=3)
    (team := Team(tmp_path)).set_up()
    pages = {page: page.read_bytes() for page in (tmp_path / "logs").rglob("*.md")}
    names = [name for name, _ in team.measured(tmp_path / "code")]
    assert main.commands.keys() - {name.replace(",", " ").split()[0] for name in names} == {"build", "serve"}
    assert {page: page.read_bytes() for page in (tmp_path / "logs").rglob("*.md")} == pages


def test_each_commit_of_a_generated_history_is_traced_to_a_session_of_its_own(tmp_path, archive, monkeypatch):
    history.generate(tmp_path / "store", tmp_path / "code", commits=3)
    assert archive.export(tmp_path / "store", "--strict")["written"] == 6
    monkeypatch.chdir(tmp_path / "code")
    commits = json.loads(cli("commits", "--json", "--archive", archive.path).stdout)
    assert len({session["id"] for commit in commits for session in commit["sessions"]}) == len(commits) == 3
