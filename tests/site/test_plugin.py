"""The plugin inside somebody's own Material site."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from cursor_archive.sources.common.editors import application_folders
from cursor_archive.support.cache import Cache
from tests.browser import dead_links
from tests.repositories import git, repository
from tests.running import Archive, cli, everything_in, files_in, process
from tests.stores import Store, call, reply, user

MKDOCS = (sys.executable, "-m", "mkdocs")


@pytest.fixture
def docs(tmp_path, home, store, monkeypatch):
    root = repository(tmp_path / "handbook", remote=None)
    monkeypatch.chdir(root)
    for name, text in {
        "docs/index.md": "---\ntags: [basics]\n---\n# Handbook\n\n!!! note\n    Ours\n\n"
        "[Sessions](sessions/index.md)\n",
        "docs/tags.md": "# Tags\n\n<!-- material/tags -->\n",
        "overrides/main.html": '{% extends "base.html" %}{% block announce %}Our banner{% endblock %}',
        "private.txt": "Not for the site",
    }.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    todos = call("todo_write", {}, {"finalTodos": [{"content": "A", "status": "completed"}]})
    store.chat("s", user("Quokka"), reply('--8<-- "private.txt"'), todos)
    return root


def configure(root, options, **settings):
    config = {
        "site_name": "Handbook",
        "site_url": "https://docs.example/team/",
        "theme": {"name": "material", "font": False, "custom_dir": "overrides"},
        "nav": ["index.md", "tags.md"],
        "plugins": ["search", "tags", {"cursor-archive": options}],
        "markdown_extensions": ["admonition", "pymdownx.snippets"],
    }
    (root / "mkdocs.yml").write_text(json.dumps(config | settings))


@pytest.mark.parametrize(("directory_urls", "folder"), [(True, "docs/sessions"), (False, "kept")])
def test_the_archive_joins_a_site_and_leaves_the_rest_alone(
    docs, store, open_tab, serve, directory_urls, folder
):
    configure(docs, {"archive": folder, "sources": [str(store.folder)]}, use_directory_urls=directory_urls)
    process(*MKDOCS, "build", "--strict")
    site = docs / "site"
    assert dead_links(site) == []
    assert "not for the site" not in everything_in(site)
    index = (site / "search" / "search_index.json").read_text()
    assert [word for word in ("Handbook", "Quokka", "basics") if word in index] == ["Handbook", "basics"]
    tab = open_tab(serve(site, "/team/"))
    assert tab.page.locator(".admonition").count() == 1
    tab.page.locator("article").get_by_text("Sessions").click()
    tab.page.locator("article").get_by_text("Quokka").first.click()
    assert tab.page.get_by_text("Our banner").is_visible()
    assert tab.page.locator("details.tool input[type=checkbox]").count() == 1
    tab.assert_clean()


@pytest.mark.parametrize("overrides", [{}, {"custom_dir": "overrides"}])
def test_a_rebuild_gives_the_bytes_of_a_cold_build_whatever_changed(docs, store, tmp_path, overrides):
    options = {"archive": "docs/sessions", "sources": [str(store.folder)]}
    theme = {
        "name": "material",
        "font": False,
        "features": ["navigation.prune", "navigation.footer"],
        **overrides,
    }
    store.chat("t", user("Numbat"))

    def build(cache):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SOURCE_DATE_EPOCH", "1")
            for name in ("frames", "html", "templates") if cache == "cold" else ():
                shutil.rmtree(Cache.open(name).folder.parent)
            mkdocs_build(load_config(str(docs / "mkdocs.yml")))
        return files_in(docs / "site")

    configure(docs, options, theme=theme)
    before = build("cold")
    listed = [
        "index.md",
        Archive(docs / "docs/sessions").pages()["s"].path.relative_to(docs / "docs").as_posix(),
    ]
    for change in (
        lambda: store.chat("t", user("Numbat"), reply("More"), name="Renamed"),
        lambda: configure(docs, options, theme=theme, copyright="Ours"),
        lambda: configure(docs, options, theme=theme, nav=[{"Guide": [*listed, {"Old": "tags.md"}]}]),
        lambda: configure(docs, options, theme=theme, nav=[{"Guide": [*listed, {"New": "tags.md"}]}]),
        lambda: configure(docs, options, theme=theme),
        lambda: (docs / "docs/tags.md").write_text("# Labels\n"),
        lambda: (
            (docs / "overrides/main.html").write_text('{% extends "base.html" %}')
            and store.chat("u", user("Ho"))
        ),
    ):
        change()
        warm = build("warm")
        assert before != warm == build("cold")
        before = warm


@pytest.mark.parametrize("directory_urls", [True, False])
def test_pages_that_share_the_themes_work_keep_their_own_title_and_address(docs, store, directory_urls):
    store.chat("t", user("Numbat"), name="<ca-address> & co")
    options = {"archive": "kept", "sources": [str(store.folder)]}
    configure(docs, options, theme={"name": "material", "font": False}, use_directory_urls=directory_urls)
    mkdocs_build(load_config(str(docs / "mkdocs.yml")))
    for page in Archive(docs / "kept").pages().values():
        route = "sessions/" + page.path.relative_to(docs / "kept").with_suffix("").as_posix()
        url = f"{route}/" if directory_urls else f"{route}.html"
        html = LexborHTMLParser((docs / "site" / (url + "index.html" * directory_urls)).read_bytes())
        assert html.css_first("title").text() == f"{page.meta['title']} - Handbook"
        assert html.css_first("[rel=canonical]").attrs["href"] == f"https://docs.example/team/{url}"
    assert dead_links(docs / "site") == []


def test_a_site_that_is_only_an_archive_lacks_the_themes_unused_files(demo):
    names = {path.name for path in (demo.site / "assets").rglob("*")}
    assert not [name for name in names if name.endswith(".map") or name == "lunr"]
    assert any(name.startswith("bundle.") for name in names)


def build_on_a_changed_theme(docs, store, old, new):
    """As a later release of Material, or a theme that is built on it, could be."""
    configure(docs, {"sources": [str(store.folder)]}, theme={"name": "material", "font": False})
    config = load_config(str(docs / "mkdocs.yml"))
    base = Path(config.theme.dirs[0], "base.html").read_text("utf-8")
    assert old in base
    (docs / "theme").mkdir()
    (docs / "theme" / "base.html").write_text(base.replace(old, new), "utf-8")
    config.theme.name = "built-on-material"
    config.theme.dirs.insert(0, str(docs / "theme"))
    mkdocs_build(config)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('<meta charset="utf-8">', "<meta charset=UTF-8 />"),
        ("</head>", '<script type="module">window.theirs = 1</script></head>'),
    ],
)
def test_the_security_policy_outlasts_a_change_to_the_themes_head(docs, store, open_tab, serve, old, new):
    build_on_a_changed_theme(docs, store, old, new)
    tab = open_tab(serve(docs / "site") + "sessions/")
    tab.assert_clean()
    with pytest.raises(Exception, match="Content Security Policy"):
        tab.page.add_script_tag(content="window.intruder = 1")


def test_the_build_fails_if_the_theme_has_no_place_for_the_policy(docs, store, caplog):
    with pytest.raises(Abort):
        build_on_a_changed_theme(docs, store, "block site_meta", "block head_meta")
    assert "security policy" in caplog.text


@pytest.mark.parametrize("structure", ["suffix", "folder"])
def test_every_language_of_a_site_leads_to_the_one_archive(docs, store, open_tab, serve, structure):
    shutil.rmtree(docs / "docs")
    names = {"suffix": ("index.md", "index.fr.md"), "folder": ("en/index.md", "fr/index.md")}[structure]
    for name, title in zip(names, ("Welcome", "Bienvenue"), strict=True):
        (docs / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / "docs" / name).write_text(f"# {title}\n")
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Français"}]
    plugins = [
        "search",
        {"cursor-archive": {"sources": [str(store.folder)]}},
        {"i18n": {"docs_structure": structure, "languages": languages}},
    ]
    configure(docs, {}, plugins=plugins, nav=None, site_url=None)
    assert "skipped" not in process(*MKDOCS, "build", "--strict")
    assert not (docs / "site" / "fr" / "sessions").exists()
    tab = open_tab(serve(docs / "site") + "fr/")
    assert tab.page.locator("h1").inner_text() == "Bienvenue"
    tab.page.locator(".md-nav--primary label", has_text="Sessions").first.click()
    tab.page.get_by_role("link", name="Recent").click()
    tab.page.locator("article").get_by_text("Quokka").first.click()
    tab.page.wait_for_load_state()
    assert tab.page.locator("details.tool").count() == 1
    assert tab.page.locator("html").get_attribute("lang") == "en"
    assert tab.page.locator("a[hreflang=fr]").get_attribute("href") == "/fr/"


@pytest.mark.parametrize("folder", ["sesions", "docs", "overrides"])
def test_a_mistyped_archive_fails_a_strict_build(docs, store, folder):
    Archive(docs / "sessions").export(store.folder)
    configure(docs, {"archive": folder})
    assert f"no archive at {docs / folder}" in process(*MKDOCS, "build", "--strict", status=1)


def test_an_archive_that_is_still_empty_passes_a_strict_build(docs):
    configure(docs, {"archive": "logs", "sources": "auto"})
    cli("init")
    Store(application_folders()[0] / "Cursor" / "User").chat("private", user("Hi"))
    assert "none of these sessions" in process(*MKDOCS, "build", "--strict")


@pytest.mark.parametrize(
    ("entry", "tabs"),
    [
        ({"AI logs": "sessions/index.md"}, ["Handbook", "AI logs", "Tags"]),
        ({"AI logs": "./sessions/index.md"}, ["Handbook", "AI logs", "Tags"]),
        ("sessions/index.md", ["Handbook", "Chats", "Tags"]),
    ],
)
def test_the_title_in_their_nav_stays(docs, store, open_tab, serve, entry, tabs):
    archive = Archive(docs / "sessions")
    archive.export(store.folder)
    page = archive.only().path.relative_to(docs).as_posix()
    nav = ["index.md", entry, {"Tags": ["tags.md", {"A good one": page}]}]
    theme = {"name": "material", "font": False, "features": ["navigation.tabs"]}
    configure(docs, {"nav_title": "Chats"}, nav=nav, theme=theme)
    process(*MKDOCS, "build", "--strict")
    tab = open_tab(serve(docs / "site", "/team/") + "sessions/")
    assert [text.strip() for text in tab.page.locator(".md-tabs__link").all_inner_texts()] == tabs
    tab.page.locator(".md-tabs").get_by_text("Tags").click()
    tab.page.get_by_role("link", name="A good one").click()
    assert "Quokka" in tab.page.locator("article:has(details.tool)").inner_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
@pytest.mark.parametrize(("size", "times"), [(9 * 10**8, 0), (10**9, 1)])
def test_a_site_too_large_for_github_pages_says_so(docs, size, times):
    (docs / "hook.py").write_text(
        f"def on_post_build(config):\n    open(config.site_dir + '/film', 'w').truncate({size})\n"
    )
    (docs / "docs/index.md").unlink()
    configure(docs, {"site_folder": "."}, hooks=["hook.py"], nav=None)
    assert process(*MKDOCS, "build", "--strict").count("GitHub Pages takes at most 1 GB") == times
    (docs / "sessions").mkdir()
    assert cli("build", "--no-export").stderr.count("GitHub Pages takes at most 1 GB") == times


def test_other_plugins_see_our_pages_among_the_files(docs, store):
    """Those that make redirects or a nav look them up there."""
    (docs / "hook.py").write_text(
        "def on_files(files, config):\n    assert 'sessions/index.md' in files.src_uris\n"
    )
    configure(docs, {}, hooks=["hook.py"])
    process(*MKDOCS, "build", "--strict")


def test_no_store_is_read_unless_the_config_names_one(docs):
    Store(application_folders()[0] / "Cursor" / "User").chat("ours", user("Hi"), folder=docs).chat(
        "private", user("Hi")
    )
    configure(docs, {})
    process(*MKDOCS, "build", "--strict")
    assert not (docs / "sessions").exists()
    configure(docs, {"sources": "auto"})
    process(*MKDOCS, "build", "--strict")
    assert list(Archive(docs / "sessions").pages()) == ["ours"]


def test_a_wrong_option_is_refused_by_name_before_any_work(docs, store):
    configure(docs, {"sources": [str(store.folder)], "tool": "none"})
    assert "unknown option 'tool'" in process(*MKDOCS, "build", status=1)
    assert not (docs / "sessions").exists()


def test_gh_deploy_publishes_and_the_gate_stops_it(tmp_path, docs, store):
    git(tmp_path, "init", "--bare", "origin.git")
    for setting in (
        ("remote", "add", "origin", tmp_path / "origin.git"),
        ("config", "user.name", "T"),
        ("config", "user.email", "t@example.com"),
    ):
        git(docs, *setting)
    configure(docs, {})
    archive = Archive(docs / "sessions")
    archive.export(store.folder)
    process(*MKDOCS, "gh-deploy")
    assert "Quokka" in git(tmp_path / "origin.git", "show", "gh-pages:sessions/index.html")
    archive.only().edit("\nQuokka\n", "\nDB_PASSWORD=sunflower\n")
    said = process(*MKDOCS, "gh-deploy", status=1)
    assert [text for text in (": password", "sunflower", "Traceback") if text in said] == [": password"]
    assert git(tmp_path / "origin.git", "rev-list", "--count", "gh-pages").strip() == "1"


def test_mkdocs_serve_follows_the_archive(docs, store):
    configure(docs, {})
    archive = Archive(docs / "sessions")
    archive.export(store.folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def comes_to_show(text):
        for _ in range(300):
            with suppress(OSError):
                if text in opener.open(f"http://{address}/team/sessions/").read():
                    return True
            time.sleep(0.2)
        return False

    with subprocess.Popen([*MKDOCS, "serve", "--livereload", "-q", "-a", address]) as server:
        try:
            assert comes_to_show(b"Quokka")
            archive.export(store.chat("t", user("Wombat")).folder)
            assert comes_to_show(b"Wombat")
        finally:
            server.terminate()


def test_stock_material_shows_details_and_task_lists_without_the_plugin(docs, store):
    archive = Archive(docs / "docs" / "sessions")
    archive.export(store.folder)
    extensions = ["md_in_html", "pymdownx.superfences", "pymdownx.tasklist", "pymdownx.tilde"]
    configure(docs, {}, plugins=[], markdown_extensions=extensions)
    process(*MKDOCS, "build")
    (page,) = (docs / "site" / "sessions").rglob("*.html")
    assert re.search(
        r'<details class="tool".*<summary>✅.*<input type="checkbox"[^>]* checked.*</details>',
        page.read_text("utf-8"),
        re.DOTALL,
    )


def test_the_levels_of_a_sites_menu_are_worked_by_keyboard(docs, store, open_tab):
    configure(docs, {"archive": "kept", "sources": [str(store.folder)]}, use_directory_urls=False)
    process(*MKDOCS, "build")
    page = open_tab(docs / "site/sessions/stats.html", viewport={"width": 800, "height": 800}).page
    page.get_by_role("button", name="Menu").press("Enter")
    focused = page.locator(":focus")
    for key, text in [
        ("Tab", "Projects"),
        ("Shift+Tab", "Recent"),
        ("Shift+Tab", "sessions"),
        ("Enter", "Handbook"),
    ]:
        page.keyboard.press(key)
        expect(focused).to_contain_text(text, ignore_case=True)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Tags")


def test_a_rebuild_replaces_just_the_files_that_differ(store, tmp_path):
    store.chat("t", user("First"), reply("One"), user("Numbat"), reply("Two"))
    archive = Archive(tmp_path / "archive")
    archive.build(store.folder)
    page, stats = archive.pages()["t"], archive.site / "stats.html"
    inode = stats.stat().st_ino
    # Neither the front-matter nor the size changes, and the outline must follow all the same.
    page.path.write_bytes(page.path.read_bytes().replace(b"Numbat", b"Wombat"))
    archive.build()
    html = archive.html(page).read_text("utf-8")
    assert "Wombat" in html
    assert "Numbat" not in html
    assert stats.stat().st_ino == inode
