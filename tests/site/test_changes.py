"""The Changes view, the counts that lead to it, and how diffs look."""

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from cursor_archive.pages import page as page_module
from cursor_archive.site.views import changes
from tests.browser import NARROW, WIDE, dead_links
from tests.stores import call, reply, user

TILL = "def total(prices):\n    return sum(prices)\n"
LONG_LINE = "NOTE = '" + "wrap " * 100 + "'"


def write(path, contents):
    return call("write", {"file_path": path, "contents": contents}, {})


def replace(path, old, new, **more):
    return call("search_replace", {"file_path": path, "old_string": old, "new_string": new}, {}, **more)


def work():
    return [
        user("Add a till"),
        write("src/till.py", TILL),
        replace("src/old.py", "rate = firstRate(1)", "rate = secondRate(1)"),
        user("Round <b>it</b>"),
        replace("src/till.py", "    return sum(prices)", "    return 'wrong'", status="error"),
        replace("src/till.py", "    return sum(prices)", "    return round(sum(prices))"),
        replace("src/old.py", "import os", f"import sys\n{LONG_LINE}"),
        replace("never.py", "a", "b", status="error"),
        call("delete_file", {"path": "gone.py"}, {}),
    ]


@pytest.fixture
def view(store, archive):
    archive.build(store.chat("s", *work(), name="Till").folder)
    return only_view(archive)


def only_view(archive):
    (file,) = (archive.site / "browse" / "changes").glob("*/*.html")
    return file


def texts(file, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(file.read_bytes()).css(selector)]


def test_files_have_their_counts_and_a_failed_edit_is_no_change(view, archive):
    assert texts(view, ".ca-change > summary") == [
        "gone.py Deleted size unknown",
        "src/old.py +3 −2",
        "src/till.py Created +3 −1",
        "never.py not changed",
    ]
    assert texts(view, ".ca-subtitle > span")[:2] == ["3 files changed in 5 edits", "at least +6 −3"]
    assert (archive.only().meta["lines_added"], archive.only().meta["lines_removed"]) == (6, 3)
    assert [row.rpartition(" ")[0] for row in texts(archive.site / "files.html", ".ca-changed li")] == [
        "Till Deleted size unknown",
        "Till +3 −2",
        "Till Created +3 −1",
    ]
    assert "wrong" not in view.read_text("utf-8")
    assert dead_links(archive.site) == []


def test_it_reads_without_javascript_and_leads_to_each_edit(view, archive, open_tab):
    page = open_tab(archive.html(archive.only()), java_script_enabled=False, viewport=NARROW).page
    page.get_by_role("link", name="Changes 3 files").click()
    till, old = (page.locator(".ca-change", has_text=name) for name in ("till.py", "old.py"))
    expect(till.locator(".ca-turn-edits")).to_have_text(
        ["Prompt 1 Add a till Edit 1 +2 −0", "Prompt 2 Round <b>it</b> Failed Edit 2 +1 −1"]
    )
    expect(till.locator(".ca-net")).to_have_text("Net diff of 2 edits +2 −0")
    expect(till.locator(".gi")).to_have_text("+def total(prices): + return round(sum(prices))")
    expect(old.locator(".ca-net")).to_contain_text("no net diff: the source does not say where")
    expect(old.locator(".gd")).to_have_text(["-rate = firstRate(1)", "-import os"])
    assert old.locator("pre code").last.evaluate("code => code.scrollWidth <= code.clientWidth")
    till.get_by_role("link", name="Edit 2").click()
    expect(page.locator(":target")).to_contain_text("round(sum(prices))")


@pytest.mark.parametrize(("scheme", "viewport"), [("light", WIDE), ("dark", NARROW)])
def test_diffs_get_colours_marks_and_numbers(view, open_tab, scheme, viewport):
    tab = open_tab(view, color_scheme=scheme, viewport=viewport)
    till, old = (tab.page.locator(".ca-change", has_text=name) for name in ("till.py", "old.py"))
    old.locator("pre").first.scroll_into_view_if_needed()
    expect(old.locator("pre").first.locator(".ca-word")).to_have_text(["first", "second"])
    till.scroll_into_view_if_needed()
    expect(till.locator(".gi[data-new='2'] .hljs-keyword")).to_have_text("return")
    diff = "@@ -0,0 +1,2 @@\n+def total(prices):\n+    return round(sum(prices))"
    assert till.locator("pre code").inner_text().rstrip("\n") == diff
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
    tab.assert_clean()
    assert tab.serious_axe_findings() == []


def test_diffs_in_the_conversation_look_the_same_and_keep_a_searchs_mark(store, archive, open_tab):
    chunk = {"diffString": "  # 温度\n- limit = '前排气扇'\n+ limit = '后排气扇' # quokka\n...\n+ <b>x</b>"}
    edit = call("search_replace", {"file_path": "a.py"}, {"diff": {"chunks": [chunk]}})
    archive.build(store.chat("s", user("Go"), edit, reply("```diff\n-one two\n+one too\n```")).folder)
    (anchor,) = (node.id for node in LexborHTMLParser(archive.only().body).css("details"))
    page = open_tab(f"{archive.html(archive.only()).as_uri()}?mark=quokka#{anchor}").page
    expect(page.locator("details.tool .gd .ca-word")).to_have_text(["前"])
    expect(page.locator("details.tool .ca-rows mark")).to_have_text(["quokka"])
    expect(page.locator("details.tool .hljs-comment").first).to_have_text("# 温度")
    assert page.locator("details.tool pre code").text_content() == chunk["diffString"] + "\n"
    expect(page.locator(".ca-transcript > .highlight .ca-word")).to_have_text(["two", "too"])


def test_the_filter_and_a_tick_that_lasts_until_the_next_edit(view, store, archive, open_tab):
    page = open_tab(view).page
    till, tick = page.locator(".ca-change", has_text="till.py"), page.get_by_label("Viewed src/till.py")
    tick.check()
    expect(till.locator("pre")).to_be_hidden()
    page.reload()
    expect(page.locator(".ca-review-tools p")).to_have_text("1 of 4 viewed")
    expect(till.locator("pre")).to_be_hidden()
    page.get_by_label("Filter by path").fill("SRC old")
    expect(page.locator(".ca-change:visible > summary code")).to_have_text(["src/old.py"])
    more = replace("src/till.py", "def total(prices):", "def due(prices):")
    archive.build(store.chat("s", *work(), user("Rename"), more, name="Till").folder)
    page.goto("about:blank")
    page.goto(view.as_uri())
    expect(tick).not_to_be_checked()
    expect(till.locator("pre")).to_contain_text("def due")


def test_it_covers_all_parts_and_goes_on_over_pages(store, archive, monkeypatch):
    monkeypatch.setattr(page_module, "PART_BYTES", 1000)
    monkeypatch.setattr(changes, "LINES_PER_PAGE", 50)
    edits = [replace("a.py", f"step {number};", f"step {number + 1};") for number in range(12)]
    archive.build(store.chat("s", user("Count"), write("a.py", "step 0;"), *edits, write("b.py", "b")).folder)
    first = only_view(archive)
    assert len(list(archive.path.rglob("*.md"))) > 2
    assert texts(first, ".ca-why") == ["Prompt 1 Count"]
    assert texts(first, ".ca-net, .ca-change .gi") == ["Net diff of 13 edits +1 −0", "+step 12;"]
    assert texts(first.with_suffix("") / "2.html", ".ca-change > summary") == ["b.py Created +1 −0"]
    assert dead_links(archive.site) == []


@pytest.mark.parametrize(("most", "listed"), [(2, 2), (1, 1)])
def test_with_very_many_files_a_page_lists_only_its_own(store, archive, monkeypatch, most, listed):
    monkeypatch.setattr(changes, "LINES_PER_PAGE", 5)
    monkeypatch.setattr(changes, "MOST_LISTED", most)
    archive.build(store.chat("s", user("Count"), write("a.py", "a"), write("b.py", "b")).folder)
    assert len(texts(only_view(archive), ".ca-folders a")) == listed


def test_a_hand_edit_of_the_page_reaches_the_view_of_the_next_build(view, archive):
    archive.only().edit("+rate = secondRate(1)", "+rate = withheld(1)")
    archive.build()
    assert "secondRate" not in view.read_text("utf-8")
    assert "+rate = withheld(1)" in texts(view, ".gi")


def test_an_archive_without_calls_names_its_files_and_no_sizes(store, archive):
    archive.build(store.chat("s", *work()).folder, tools="none")
    assert texts(only_view(archive), ".ca-size") == ["size unknown"] * 3


def test_the_long_real_session(samples, archive):
    archive.build(samples / "cursor" / "p1sc-conversation.csv")
    files = LexborHTMLParser(only_view(archive).read_bytes()).css(".ca-change")
    notes = {
        file.css_first("code").text().rpartition("/")[2]: file.css_first(".ca-net").text() for file in files
    }
    assert notes["spec.md"] == "Net diff of 18 edits +100 −74"
    assert "something else changed the file" in notes["plan.md"]
    assert "at least +4,557 −1,163" in texts(only_view(archive), ".ca-subtitle > span")


def test_a_link_to_a_file_stays_on_it_while_the_diff_above_is_numbered(store, archive, open_tab):
    content = "\n".join(f"{number:03} " + "word " * 7 for number in range(150))
    archive.build(store.chat("s", user("Go"), write("a.py", content), write("b.py", content)).folder)
    page = open_tab(only_view(archive), viewport=NARROW, java_script_enabled=False).page
    address = page.url + page.locator(".ca-folders a").last.get_attribute("href")
    page = open_tab(address, viewport=NARROW).page
    expect(page.locator(".ca-numbered")).to_have_count(2)
    assert 40 < page.locator(":target").bounding_box()["y"] < 120


def test_a_link_and_a_reload_land_on_a_file_far_down_a_long_view(store, archive, open_tab):
    files = [write(f"f{number:02}.py", f"x = {number}\n" * (1 + number * 37 % 90)) for number in range(40)]
    archive.build(store.chat("s", user("Write"), *files).folder)
    tab = open_tab(archive.site / "files.html")
    tab.page.locator(".ca-file", has_text="f30.py").get_by_role("link").click()
    wanted = tab.page.locator(".ca-change:target")
    for step in (tab.page.wait_for_load_state, tab.page.reload):
        step()
        expect(wanted.locator(".hljs-number").first).to_have_text("30")
        expect(wanted.locator("summary")).to_be_in_viewport()
        assert 0 < wanted.bounding_box()["y"] < 150
    expect(wanted.get_by_title("Copy to clipboard")).to_be_attached()
    tab.page.locator(".ca-folders a", has_text="f12.py").click()
    expect(wanted.locator(".hljs-number").first).to_have_text("12")
    assert 0 < wanted.bounding_box()["y"] < 150
    tab.assert_clean()


def test_a_reload_and_back_keep_the_place_deep_in_a_long_diff(store, archive, open_tab):
    files = [write(f"f{one}.py", "".join(f"x{one}_{line} = 1\n" for line in range(200))) for one in range(12)]
    archive.build(store.chat("s", user("Write"), *files).folder)
    page = open_tab(next((archive.site / "browse" / "changes").rglob("*.html"))).page
    page.locator(".ca-change", has_text="f7.py").evaluate("one => one.scrollIntoView()")
    line = page.locator(".ca-numbered").get_by_text("x7_150 =").last
    line.evaluate("one => one.scrollIntoView({block: 'center'})")
    for step in (page.reload, lambda: page.goto((archive.site / "stats.html").as_uri()) and page.go_back()):
        step()
        expect(line).to_be_in_viewport()
