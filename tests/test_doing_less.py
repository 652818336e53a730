"""A command reads no more than its job needs, and its answer is the same with any cache."""

import json

import pytest

from cursor_archive.archive import page_file
from cursor_archive.export.preparation import Preparation
from cursor_archive.support.cache import forget_archive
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


@pytest.mark.parametrize("command", [("list", "--json"), ("show", "apples")])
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


def test_exporting_one_session_costs_the_next_export_nothing(store, archive, loaded):
    store.chat("pears", user("Ask about pears"), reply("Here"), user("More"))
    assert archive.export(store.folder, "--id", "pear")["written"] == 1
    assert archive.export(store.folder)["written"] == 0
    assert loaded == ["pears"]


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
