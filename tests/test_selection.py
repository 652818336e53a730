"""Which project a session is in, and which sessions an export takes."""

import json

import pytest

from cursor_archive.sources.editors import application_folders
from tests.repositories import git, repository
from tests.running import Archive, cli
from tests.stores import START, Store, user

DAY = 86_400_000


def folders(archive):
    return {name: page.path.parent.name for name, page in archive.pages().items()}


def test_clones_are_one_project_and_namesakes_are_two(tmp_path, home, store, archive):
    one = repository(tmp_path / "one", "https://ann:Qx7Lm2Vt9Rk4@git.example/team/shop.git")
    two = repository(tmp_path / "two", "git@git.example:team/shop")
    git(one, "worktree", "add", tmp_path / "tree")
    places = {"one": one, "two": two, "tree": tmp_path / "tree", "a": "/a/api", "b": "/b/api"}
    for name, folder in places.items():
        store.chat(name, user("Hi"), folder=folder)
    archive.export(store.folder)
    found = folders(archive)
    assert found["one"] == found["two"] == found["tree"]
    assert (found["one"][:5], found["a"] != found["b"]) == ("shop-", True)


def test_folder_names_suit_every_system(store, archive):
    names = {"/p/1": "CON", "/p/2": "con", "/p/3": "Api", "/p/4": "api", "/p/5": "../up. ", "/p/6": "assets"}
    for folder in names:
        store.chat(folder[-1], user("Hi"), folder=folder)
    archive.export(store.folder, project_names=names)
    found = set(folders(archive).values())
    assert len({name.lower() for name in found}) == 6
    assert not {"con", "assets"} & found
    assert all(name.replace("-", "").isalnum() for name in found)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--project", "SHOP"], "ac"),
        (["--exclude-project", "shop"], "b"),
        (["--since", "2026-03-03"], "bc"),
        (["--until", "2026-03-02"], "a"),
        (["--id", "a"], "ac"),
        (["--exclude-id", "a"], "b"),
    ],
)
def test_filters_and_the_dry_run_agree(store, archive, flags, expected):
    store.chat("a", user("Hi")).chat("b", user("Hi"), folder="/srv/blog", createdAt=START + DAY)
    store.chat("c", user("Hi"), createdAt=START + DAY, subagentInfo={"parentComposerId": "a"})
    assert archive.export(store.folder, *flags, "--dry-run")["written"] == len(expected)
    assert not archive.path.exists()
    archive.export(store.folder, *flags)
    listed = json.loads(cli("list", store.folder, *flags, "--json").stdout)
    assert sorted(archive.pages()) == sorted(session["id"] for session in listed) == list(expected)


def test_private_chats_do_not_land_in_a_repository_by_default(tmp_path, home, monkeypatch):
    shop = repository(tmp_path / "shop")
    monkeypatch.chdir(shop)
    store = Store(application_folders()[0] / "Cursor" / "User")
    store.chat("ours", user("Hi"), folder=shop).chat("private", user("Hi"), folder="/srv/shop").chat(
        "loose", user("Hi"), folder=None
    )
    tracked = Archive(shop / "docs" / "sessions")
    assert (tracked.export()["skipped"], list(tracked.pages())) == (2, ["ours"])
    cli("export")
    assert len(Archive(shop / "cursor-archive-out" / "archive").pages()) == 3
    assert "cursor-archive-out" not in git(shop, "status", "--short")
    tracked.export(projects="all")
    assert len(tracked.pages()) == 3
