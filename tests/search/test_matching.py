"""What a query finds, and in which order, on the search page opened from file://."""

import pytest

from tests.browser import Tab
from tests.search.support import build, prompt, search, search_url, session

ANIMALS = """aardvark badger camel dingo eagle ferret gecko heron ibis jackal koala lemur mole newt
otter panda quail rabbit seal tapir urchin vole walrus wombat xerus yak zebra"""
FRUITS = "apple apricot banana cherry damson elderberry fig guava kiwi lemon mango"


@pytest.fixture(scope="module")
def page(chromium, site):
    with chromium.new_context() as context:
        tab = Tab(context.new_page())
        tab.page.goto(search_url(site))
        yield tab.page
        tab.assert_clean()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("getUserName", ["Code"]),
        ("getusername()", ["Code"]),
        ("x=getUserName()", ["Code"]),
        ("UserName", ["Code"]),
        ("getUser", ["Code"]),
        ("snake_case", ["Code"]),
        ("my_snake_case", ["Code"]),
        ("c++", ["Code"]),
        (".env", ["Code"]),
        ("controller.yaml", ["Manifest", "Reader"]),
        ("p1sc-controller.yaml", ["Manifest", "Reader"]),
        ("deploy\\p1sc-controller.yaml", ["Manifest", "Reader"]),
        ("./deploy/p1sc", ["Manifest", "Reader"]),
        ('"connection refused"', ["Phrase"]),
        ("“connection refused again”", ["Phrase"]),
        ('"connection refused', ["Phrase"]),
        ('"boldly split claim"', ["Phrase"]),
        ("cafe", ["Accents"]),
        ("CAFÉ", ["Accents"]),
        ("cafe\u0301", ["Accents"]),
        ("résumé strasse wide привет हिन्दी 한국어", ["Accents"]),
        ("数据库", ["Chinese"]),
        ("据库连", ["Chinese"]),
        ("池", ["Chinese"]),
        ("配置，使用redis缓存", ["Chinese"]),
        ("redis", ["Chinese"]),
        ("ベース", ["Japanese"]),
        ("の接続を確認", ["Japanese"]),
        ("ガイド", ["Japanese"]),
        ("first topaz", ["Turns"]),
        ("alpha omega", ["Long"]),
        ('"line 29999 of the log"', ["Long"]),
    ],
)
def test_finds(page, query, expected):
    assert search(page, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "qzxwvk",
        "badgerqzx",
        "badger qzxwvk",
        "badger omega",
        '"badg"',
        '"username"',
        '"again refused"',
        '"badger camel"',
        "库数",
        "配置使用",
        "ヘース",
        "constructor",
        "__proto__",
        "assistant",
        "thought",
        "chunk",
        "markdown",
    ],
)
def test_finds_nothing(page, query):
    assert search(page, query) == []
    assert page.inner_text(".search-page__status") == "No sessions match."


@pytest.mark.parametrize(("query", "message"), [("=> *", "signs alone"), ("a " * 101, "at most 100 words")])
def test_says_why_a_query_cannot_be_run(page, query, message):
    assert search(page, query) == []
    assert message in page.inner_text(".search-page__status")


@pytest.mark.parametrize("query", ["auth.py", "AUTH.PY", '"auth.py"', "auth.py?"])
def test_the_session_that_changed_a_file_comes_first(page, query):
    found = search(page, query)
    assert found[:3] == ["Changer", "Test changer", "About auth.py"]
    assert sorted(found[3:]) == ["Failed changer", "Reader"]


def test_a_whole_path_leaves_out_other_folders(page):
    found = search(page, "src/auth.py")
    assert found[0] == "Changer"
    assert "Test changer" not in found


def test_words_side_by_side_rank_above_words_apart(tmp_path, open_tab):
    apart = session("Apart", prompt("rate of one two three four five six limit"), day="2025-05-01")
    together = session("Together", prompt("of one two three four five six rate limit"))
    tab = open_tab(search_url(build(tmp_path, [apart, together])))
    assert search(tab.page, "rate limit") == ["Together", "Apart"]


def test_what_was_said_and_done_is_covered(page):
    assert [word for word in ANIMALS.split() if search(page, word) != ["Kinds aardvark"]] == []


def test_what_was_only_read_or_injected_is_not(page):
    assert [word for word in FRUITS.split() if search(page, word)] == []


def test_search_everything_covers_both(site_with_everything, open_tab):
    tab = open_tab(search_url(site_with_everything))
    assert search(tab.page, f"{ANIMALS} {FRUITS}".replace("\n", " ")) == ["Kinds aardvark"]
