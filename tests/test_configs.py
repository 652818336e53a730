"""An archive's config applies wherever a command is run from."""

import json
import os
import sys

import pytest

from tests.repositories import git, repository
from tests.running import Archive, cli, everything_in, files_in, process
from tests.stores import reply, user


def configure(file, archive):
    file.parent.mkdir(parents=True, exist_ok=True)
    block = {"archive": str(archive), "redact_words": ["heron"], "exclude_projects": ["diary"]}
    file.write_text(json.dumps({"plugins": [{"cursor-archive": block}]}))
    return file


@pytest.fixture
def source(home, store, monkeypatch):
    monkeypatch.chdir(home)
    return store.chat("s", user("For Heron")).chat("private", user("Wombat"), folder="/srv/diary").folder


def assert_follows_the_config(source, archive):
    cli("export", source, "--archive", archive)
    assert [
        word for word in ("for [redacted", "heron", "wombat") if word in everything_in(archive.resolve())
    ] == ["for [redacted"]


@pytest.mark.parametrize(("config", "archive"), [("mkdocs.yml", "a/b"), ("site/mkdocs.yaml", "../a/b")])
def test_from_another_folder(tmp_path, source, config, archive):
    configure(repository(tmp_path / "team") / config, archive)
    assert_follows_the_config(source, tmp_path / "team/a/b")


def test_from_another_project_with_a_config_of_its_own(tmp_path, home, source):
    configure(tmp_path / "notes/mkdocs.yml", "archive")
    (home / "mkdocs.yml").write_text("plugins: [cursor-archive]")
    assert_follows_the_config(source, tmp_path / "notes/archive")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_through_a_link(tmp_path, home, source):
    configure(tmp_path / "notes/mkdocs.yml", "archive")
    (tmp_path / "notes/archive").mkdir()
    (home / "link").symlink_to(tmp_path / "notes/archive")
    assert_follows_the_config(source, home / "link")
    page = Archive(tmp_path / "notes/archive").only().path
    page.rename(page.with_name("heron.md"))
    assert "word in the path" in cli("check", "link", status=1).output


def test_a_config_that_lies_apart_is_remembered_and_missed(tmp_path, source):
    config = configure(tmp_path / "site/mkdocs.yml", tmp_path / "kept")
    cli("export", source, "--config", config, "--until", "2000-01-01")
    assert_follows_the_config(source, tmp_path / "kept")
    config.unlink()
    assert "which is gone" in cli("export", source, "--archive", tmp_path / "kept", status=2).stderr


def test_two_configs_of_one_archive_are_refused(tmp_path, source):
    for name in ("one", "two"):
        configure(repository(tmp_path / "team", remote=None) / name / "mkdocs.yml", "../kept")
    assert "--config" in cli("export", source, "--archive", tmp_path / "team/kept", status=2).stderr


def test_the_personal_archive_is_private_and_outlives_git_clean(tmp_path, source, data_folder, monkeypatch):
    monkeypatch.chdir(shop := repository(tmp_path / "shop"))
    assert str(data_folder / "archive") in cli("build", source).output
    git(shop, "clean", "-fdx")
    assert len(Archive(data_folder / "archive").pages()) == 2
    assert os.name == "nt" or (data_folder / "archive").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("was_exported_elsewhere", [False, True])
def test_an_archive_in_the_old_place_is_named_and_taken_over(
    home, store, source, data_folder, was_exported_elsewhere
):
    if was_exported_elsewhere:
        cli("export", source)
    old, new = Archive(home / "cursor-archive-out" / "archive"), Archive(data_folder / "archive")
    old.export(store.chat("deleted", user("Hi")).folder)
    cli("remove", "private", "--archive", old.path)
    old.pages()["s"].edit("\nFor Heron", "\nFor them")
    store.delete("deleted")
    before = files_in(old.path)
    assert str(old.path) in cli("export", source, "--dry-run").stderr
    assert "you can delete it" in cli("export", source).stderr
    assert sorted(new.pages()) == ["deleted", "s"]
    cli("export", store.chat("s", user("For Heron"), reply("More")).folder, "--resume", "s")
    cli("export", source)
    assert new.pages()["s"].has_in_order("For them", "More")
    assert files_in(old.path) == before


def test_a_config_that_mkdocs_has_built_with_is_remembered(tmp_path, source):
    config = configure(tmp_path / "site/mkdocs.yml", tmp_path / "kept")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"site_name": "S", "theme": "material"}))
    config.with_name("docs").mkdir()
    process(sys.executable, "-m", "mkdocs", "build", "-f", config)
    assert_follows_the_config(source, tmp_path / "kept")


def test_another_projects_broken_config_is_passed_over(tmp_path, source):
    configure(repository(tmp_path / "team") / "site/mkdocs.yml", "../kept")
    (tmp_path / "team/mkdocs.yml").write_text("INHERIT: missing.yml")
    assert_follows_the_config(source, tmp_path / "team/kept")
