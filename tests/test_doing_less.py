"""A command reads no more than its job needs, and its answer is the same with any cache."""

import json
import secrets

import pytest

from cursor_archive.archive import page_file
from cursor_archive.export.preparation import Preparation
from cursor_archive.guard import checking
from cursor_archive.support.cache import Cache, forget_archive
from tests.repositories import git, repository
from tests.running import cli
from tests.stores import reply, user


@pytest.fixture
def chats(store, archive):
    for name in ("apples", "pears", "plums"):
        store.chat(name, user(f"Ask about {name}"), reply("Here"))
    store.chat("pips", user("Count the pips"), subagentInfo={"parentComposerId": "apples"})
    archive.export(store.folder)


@pytest.fixture
def loaded(chats, monkeypatch):
    """The ids of the sessions that are loaded from the store."""
    ids, load = [], Preparation.load
    monkeypatch.setattr(
        Preparation, "load", lambda self, ref, problems: ids.append(ref.id) or load(self, ref, problems)
    )
    return ids


@pytest.fixture
def parsed(chats, monkeypatch):
    """The ids in the front-matter that is parsed."""
    ids, split = set(), page_file.split_page
    monkeypatch.setattr(page_file, "split_page", lambda text: ids.add(split(text)[0]["id"]) or split(text))
    return ids


@pytest.mark.parametrize(
    "command", [("list", "--json"), ("list", "--since", "2001-01-01"), ("show", "apples")]
)
def test_a_session_whose_page_is_up_to_date_is_not_loaded(store, archive, loaded, command):
    arguments = (*command, store.folder, "--archive", archive.path)
    output = cli(*arguments).output
    assert "Ask about apples" in output and not loaded
    forget_archive(archive.path)
    assert cli(*arguments).output == output and "apples" in loaded


def test_list_gives_the_stores_facts_of_a_session_that_grew(store, archive, loaded):
    store.chat("pears", user("Ask about pears"), reply("Here"), user("More"))
    rows = json.loads(cli("list", store.folder, "--archive", archive.path, "--json").stdout)
    assert [(row["id"], row["prompts"]) for row in rows if row["state"] == "grown"] == [("pears", 2)]
    assert set(loaded) == {"pears"}


def test_the_dates_of_list_hold_for_new_and_grown_sessions_too(chats, store, archive):
    store.chat("pears", user("Ask about pears"), reply("Here"), user("More"))
    store.chat("figs", user("Ask about figs"))
    listing = ("list", store.folder, "--archive", archive.path, "--json")
    assert json.loads(cli(*listing, "--until", "2001-01-01").stdout) == []
    assert len(json.loads(cli(*listing, "--since", "2001-01-01").stdout)) == 5


def test_exporting_one_session_costs_the_next_export_nothing(store, archive, loaded):
    store.chat("pears", user("Ask about pears"), reply("Here"), user("More"))
    assert archive.export(store.folder, "--id", "pear")["written"] == 1
    assert archive.export(store.folder)["written"] == 0
    assert loaded == ["pears"]


@pytest.mark.parametrize(
    ("flags", "unchanged"),
    [(("--since", "2001-01-01"), 4), (("--until", "2001-01-01"), 0), (("--agent", "roo"), 0)],
)
def test_a_filter_of_dates_or_agents_makes_no_export_read_again(store, archive, loaded, flags, unchanged):
    assert archive.export(store.folder, *flags)["unchanged"] == unchanged
    assert archive.export(store.folder)["unchanged"] == 4
    assert not loaded


def test_the_cache_keeps_no_title_of_an_agent_that_is_no_longer_exported(chats, store, archive):
    def cached():
        return b"".join(file.read_bytes() for file in Cache.open("exports", archive.path).folder.iterdir())

    assert b"Ask about pears" in cached()
    archive.export(store.folder, "--agent", "roo")
    assert cached() and b"Ask about pears" not in cached()


@pytest.mark.parametrize("command", ["remove", "private"])
def test_a_command_on_one_session_parses_no_strangers_page(archive, home, parsed, command):
    assert len(cli(command, "appl", "--archive", archive.path).stdout.splitlines()) >= 2
    assert parsed == {"apples", "pips"}


def test_remove_stops_at_a_damaged_page_only_if_that_may_be_a_relatives(chats, archive):
    pages = {name: page.path for name, page in archive.pages().items()}
    sound = pages["pips"].read_bytes()
    for name in ("pips", "plums"):
        pages[name].write_bytes(pages[name].read_bytes().replace(b"\ntitle:", b"\ntitle: ["))
    assert str(pages["pips"]) in cli("remove", "apples", "--archive", archive.path, status=2).stderr
    pages["pips"].write_bytes(sound)
    cli("remove", "apples", "--archive", archive.path)
    assert {name for name, path in pages.items() if path.exists()} == {"pears", "plums"}


def test_named_pages_are_checked_together_and_no_others_are(chats, archive, home, monkeypatch):
    pages = {name: page.path for name, page in archive.pages().items()}
    repository(archive.path)
    for name in ("pears", "plums"):
        sound = pages[name].read_bytes()
        pages[name].write_bytes(sound + f"\nghp_{secrets.token_hex(18)}\n".encode())
        git(archive.path, "add", pages[name])
        pages[name].write_bytes(sound)
    asked, ask = [], checking.git.staged_but_changed
    monkeypatch.setattr(checking.git, "staged_but_changed", lambda *how: asked.append(how) or ask(*how))
    (finding,) = cli("check", pages["apples"], pages["pears"], status=1).stdout.splitlines()
    assert finding.startswith(str(pages["pears"])) and finding.endswith("(staged)")
    assert len(asked) == 1
