"""A credential that one session gives away goes from the other pages of the archive."""

import random
import shutil
import string
import uuid
from urllib.parse import quote

import pytest

from cursor_archive.archive.disk import exclusive
from cursor_archive.config.options import Options
from cursor_archive.export import export_sessions
from cursor_archive.export.sweeping import Sweep
from cursor_archive.support.cache import Cache, forget_archive
from tests.archive.test_stays_out import in_caches
from tests.redact.corpus import HEX, drawn
from tests.running import cli, everything_in, files_in
from tests.stores import Store, call, reply, run, user

RNG = random.Random(14)
SECRET = "Qx7" + drawn(RNG, 23)
CHOSEN = "marmalade" + drawn(RNG, 4, string.digits) + "!"
CHILD = {"subagentInfo": {"parentComposerId": "top"}}


def telling(value=SECRET):
    return user("Look"), call("read_file", {"path": ".env"}, {"contents": f"DB_PASSWORD={value}"})


def showing(value=SECRET):
    return (
        user(f"Try {value} now"),
        run(f"tool {'x' * 30} {value} {'y' * 200}", f"got {value}"),
        reply("Done"),
    )


def without_cache(archive):
    forget_archive(archive.path)
    Cache.open("clean", f"swept {archive.path}").keep_only([])


def assert_gone(value, *folders):
    for folder in folders:
        for piece in (value[:12], value[-12:]):
            assert piece.lower() not in everything_in(folder), f"a piece of the value is in {folder}"


def assert_at_rest(store, archive, **options):
    before = files_in(archive.path)
    for cache in ("with", "without"):
        report = archive.export(store.folder, **options)
        assert (report["written"], report["superseded"]) == (0, 0), f"an export {cache} a cache wrote"
        assert files_in(archive.path) == before, f"an export {cache} a cache changed a file"
        without_cache(archive)
    cli("check", archive.path, "--config", archive.config(**options))


def states(archive, report):
    ids = {page.meta["key"]: name for name, page in archive.pages().items()}
    return {ids[one["key"]]: one["state"] for one in report["sessions"] if one["key"] in ids}


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_one_run_in_any_order(store, archive, data_folder, names):
    report = archive.export(store.chat(names[0], *telling()).chat(names[1], *showing()).folder)
    assert_gone(SECRET, archive.path, data_folder)
    assert SECRET not in str(report), "the report has the value"
    assert (report["written"], report["superseded"]) == (2, 0), "the counts are wrong"
    assert_at_rest(store, archive)


def test_it_goes_from_every_cache_too(store, archive):
    value = "Zr4" + drawn(random.Random(15), 23)
    archive.build(store.chat("a", *showing(value)).folder)
    cli("search", "try", "--archive", archive.path)
    assert in_caches(value)
    archive.export(store.chat("b", *telling(value)).folder)
    assert in_caches(value) == []


@pytest.mark.parametrize("options", [{}, {"max_content_length": 70}, {"tools": "placeholder"}])
@pytest.mark.parametrize("padding", [0, 25, 45, 65, 85])
def test_a_cut_through_a_value_leaves_no_part_of_it(store, archive, options, padding):
    text = f"{'w' * padding} {SECRET} {'y' * 300}"
    store.chat("a", user(text), run(text, text)).chat(
        "only-cut", user("Go"), run("tool", text), run("tool", f"{'y' * 300} {SECRET} {'w' * 12}")
    )
    archive.export(store.chat("gone", user(text), run(text)).folder, **options)
    store.delete("gone")
    report = archive.export(store.chat("teller", *telling()).folder, **options)
    assert_gone(SECRET, archive.path)
    assert report["superseded"] == 0, "a revision was made"
    assert_at_rest(store, archive, **options)


def test_earlier_pages_revisions_and_caches(store, archive, monkeypatch, tmp_path):
    monkeypatch.setattr("cursor_archive.support.cache._root", lambda: tmp_path / "cache")
    store.chat("gone", *showing(), name=f"About {SECRET}").chat("other", user("Hello"))
    archive.export(store.chat("rewound", user("Go"), user(f"Try {SECRET}")).folder)
    archive.build(store.chat("rewound", user("Go"), user("Again", bubbleId="new")).folder)
    store.delete("gone")
    report = archive.export(store.chat("teller", *telling()).folder)
    assert_gone(SECRET, archive.path)
    assert not [name for name, data in files_in(tmp_path / "cache").items() if SECRET.encode() in data], (
        "the cache has the value"
    )
    expected = {"gone": "written", "rewound": "written", "teller": "written", "other": "unchanged"}
    assert states(archive, report) == expected, "the report is not true"
    assert_at_rest(store, archive)


@pytest.mark.parametrize("is_resumed", [False, True])
def test_an_edit_stays_an_edit(store, archive, is_resumed):
    archive.export(store.chat("a", *showing()).folder)
    archive.only().edit("Done", "Finished")
    if is_resumed:
        archive.export(store.folder, "--resume", archive.only().meta["key"])
    report = archive.export(store.chat("teller", *telling()).folder)
    assert_gone(SECRET, archive.path)
    assert states(archive, report)["a"] == ("written" if is_resumed else "held"), "the state is wrong"
    assert_at_rest(store, archive)
    archive.export(store.chat("a", *showing(), user("More")).folder, "--resume", report["swept"][0])
    assert archive.pages()["a"].has_in_order("got [redacted", "Finished", "More"), "the edit is lost"


@pytest.mark.parametrize("is_gone", [False, True])
@pytest.mark.parametrize("spelling", ["{}", "a%3D{}", '"one\\n{}"', "\x1b[31m{}\x1b[0m"])
def test_later_sessions(store, archive, is_gone, spelling):
    archive.export(store.chat("teller", *telling(value := f"{SECRET}/a_")).folder)
    if is_gone:
        store.delete("teller")
        without_cache(archive)
    store.chat("later", *showing(spelling.format(quote(value, safe="") if "%" in spelling else value)))
    for command in (("list",), ("show", "later")):
        shown = cli(*command, store.folder, "--config", archive.config()).output
        assert SECRET not in shown, f"{command[0]} prints the value"
    assert archive.export(store.folder)["swept"] == [], "the value was on disk first"
    assert_gone(SECRET, archive.path)


def test_a_page_that_git_brings_later(store, archive, tmp_path):
    archive.export(store.chat("a", *showing()).folder)
    shutil.move(archive.path, tmp_path / "theirs")
    store.delete("a")
    archive.export(store.chat("teller", *telling()).folder)
    shutil.copytree(tmp_path / "theirs", archive.path, dirs_exist_ok=True)
    archive.export(store.folder)
    assert_gone(SECRET, archive.path)


def test_the_next_run_completes_one_that_was_killed(store, archive, monkeypatch):
    archive.export(store.chat("a", *showing()).folder)
    with monkeypatch.context() as patch:
        patch.setattr(Sweep, "of", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            archive.export(store.chat("teller", *telling()).folder)
    store.delete("teller")
    archive.export(store.folder)
    assert_gone(SECRET, archive.path)


@pytest.mark.parametrize("teller", ["top", "child"])
@pytest.mark.parametrize("order", ["together", "teller first", "teller last", "other is gone", "other grows"])
def test_a_chosen_password_goes_from_the_family_only(store, archive, data_folder, teller, order):
    other = "child" if teller == "top" else "top"
    tell, show, greet = (teller, telling(CHOSEN)), (other, showing(CHOSEN)), (other, [user("Hello")])
    runs = {
        "together": [[tell, show]],
        "teller first": [[tell], [show]],
        "other grows": [[tell, greet], [(other, [*greet[1], *show[1]])]],
    }.get(order, [[show], [tell]])
    store.chat("stranger", *showing(CHOSEN))
    for chats in runs:
        if order == "other is gone":
            store.delete(other)
        for name, bubbles in chats:
            store.chat(name, *bubbles, **(CHILD if name == "child" else {}))
        report = archive.export(store.folder)
    left = [name for name, page in archive.pages().items() if CHOSEN in page.path.read_text("utf-8")]
    assert left == ["stranger"], "the password is on the wrong pages"
    assert str(report).count(CHOSEN) == 1, "the report has the password in a relative's title"
    assert not (data_folder / "credentials").exists(), "a hash of the password is kept"
    assert_at_rest(store, archive)


@pytest.mark.parametrize("value", [CHOSEN, SECRET])
@pytest.mark.parametrize("has_page", [True, False])
def test_a_child_that_is_exported_alone_loses_what_its_parent_gives_away(store, archive, value, has_page):
    store.chat("top", *telling(value))
    if has_page:
        archive.export(store.chat("child", user("Hello"), **CHILD).folder)
    store.chat("child", user("Hello"), *showing(value), **CHILD)
    archive.export(store.folder, "--id", "child")
    assert "Done" in archive.pages()["child"].body
    assert ("top" in archive.pages()) == has_page
    assert_gone(value, archive.path)
    assert archive.export(store.folder, "--id", "child")["written"] == 0


def test_a_parent_loses_the_password_of_a_child_that_is_left_out(store, archive):
    store.chat("top", *showing(CHOSEN)).chat("child", *telling(CHOSEN), **CHILD)
    archive.export(store.folder, "--exclude-id", "child")
    assert list(archive.pages()) == ["top"]
    assert_gone(CHOSEN, archive.path)


def test_a_child_that_was_exported_alone_loses_a_siblings_password_with_the_parent_gone(store, archive):
    archive.export(store.chat("one", *telling(CHOSEN), **CHILD).folder)
    archive.export(store.chat("two", *showing(CHOSEN), **CHILD).folder, "--id", "two")
    assert_gone(CHOSEN, archive.path)
    assert_at_rest(store, archive)


def test_a_cut_page_is_made_again_after_a_session_that_was_exported_alone_gave_a_value_away(store, archive):
    store.chat("cut", user("Go"), run("tool", f"{'w' * 60} {SECRET} {'y' * 300}"))
    archive.export(store.folder, max_content_length=70)
    archive.export(store.chat("teller", *telling()).folder, "--id", "teller", max_content_length=70)
    archive.export(store.folder, max_content_length=70)
    assert_at_rest(store, archive, max_content_length=70)


@pytest.mark.parametrize(
    "value",
    [drawn(RNG, 40, HEX), str(uuid.UUID(drawn(RNG, 32, HEX))), "Pr0duct10nD4tabase26", "web-3f2a9c1d4e5b"],
)
def test_what_may_be_no_secret_does_not_spread(store, archive, value):
    archive.export(store.chat("a", *showing(value)).chat("teller", *telling(value)).folder)
    assert "[redacted" not in archive.pages()["a"].body, "a false alarm has spread"


@pytest.mark.parametrize("name", [SECRET, str(uuid.UUID(drawn(RNG, 32, HEX)))])
def test_ids_and_links_stay(store, archive, name):
    task = call("task_v2", {"prompt": "Go"}, {"result": "Done", "agentId": name})
    archive.export(store.chat("top", user("Go"), task).chat(name, user("Go"), **CHILD).folder)
    before = files_in(archive.path)
    assert f'data-child="{name}"' in archive.pages()["top"].body, "the parent does not name its child"
    archive.export(store.chat("teller", *telling(name), **CHILD).folder)
    assert before.items() <= files_in(archive.path).items(), "a page has changed"
    assert_at_rest(store, archive)


def test_a_pool_of_workers_and_thousands_of_credentials(store, archive):
    rng = random.Random(1)
    values = ["Qx7" + drawn(rng, 23) for _ in range(2000)]
    for number in range(25):
        store.chat(f"s{number}", user("Go"), run("tool", "\n".join(values[number::25])))
    env = "\n".join(f"KEY_{number}={value}" for number, value in enumerate(values))
    report = archive.export(store.chat("teller", user("Go"), run("cat .env", env)).folder)
    left = everything_in(archive.path).count("qx7")
    assert (report["written"], left) == (26, 0), "values are left, or the count is wrong"
    assert_at_rest(store, archive)


def test_an_export_that_waited_knows_what_the_other_found(store, archive, monkeypatch):
    def after_another_export(root):
        monkeypatch.setattr("cursor_archive.export.exclusive", exclusive)
        archive.export(store.chat("teller", *telling()).folder)
        store.delete("teller")
        return exclusive(root)

    monkeypatch.setattr("cursor_archive.export.exclusive", after_another_export)
    later = Store(store.folder.with_name("Other")).chat("a", *showing(), reply(f'<p id="{SECRET}">'))
    archive.export(later.folder)
    assert_gone(SECRET, archive.path)


def test_redact_allow_brings_a_value_back(store, archive):
    archive.export(store.chat("a", *showing()).chat("teller", *telling()).folder)
    archive.export(store.chat("c", *showing()).folder, redact_allow=[SECRET])
    assert [name for name in "ac" if "[redacted" in archive.pages()[name].body] == [], "markers are left"
    assert_at_rest(store, archive, redact_allow=[SECRET])


def test_runs_that_record_and_rewrite_nothing(store, archive, data_folder, tmp_path):
    archive.export(store.chat("a", *showing()).folder)
    page, before = archive.only().path, archive.only().path.read_bytes()
    report = archive.export(store.chat("teller", *telling()).chat("c", *showing()).folder, "--dry-run")
    assert (report["written"], SECRET in str(report)) == (3, False), "the dry run is not true"
    export_sessions(Options(archive=str(archive.path), sources=(str(store.folder),)), copy=tmp_path / "copy")
    assert_gone(SECRET, tmp_path / "copy")
    archive.export(store.folder, exclude_ids=["teller"])
    archive.export(store.folder, redact=False)
    assert page.read_bytes() == before, "the page was rewritten"
    assert not (data_folder / "credentials").exists(), "a credential was recorded"


def test_a_swept_page_that_the_filters_exclude_is_not_taken(store, archive):
    archive.export(store.chat("a", *showing()).folder)
    key = archive.only().meta["key"]
    store.chat("teller", *telling())
    options = Options(archive=str(archive.path), sources=(str(store.folder),), exclude_ids=("a",))
    assert export_sessions(options).taken()[key] is False, "a site would show the session"
    assert_gone(SECRET, archive.path)


def test_a_home_that_cannot_be_written_loses_only_the_memory(store, archive, data_folder):
    data_folder.write_text("a file in the folder's place", encoding="utf-8")
    archive.export(store.chat("a", *showing()).folder)
    archive.export(store.chat("teller", *telling()).folder)
    assert_gone(SECRET, archive.path)
    assert_at_rest(store, archive)
