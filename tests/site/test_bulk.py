"""Long bodies of folded blocks are not in the page, and come when a reader wants them."""

import random

import msgspec
import pytest
from playwright.sync_api import expect

from cursor_archive.model import actions
from cursor_archive.model.session import Injection, Status
from cursor_archive.reading.page import ParsedPage
from cursor_archive.search.packing import packed_script
from cursor_archive.site.html import body_html
from cursor_archive.site.html.bulk import without_bulk
from tests.browser import press, top_of
from tests.running import unpacked
from tests.search import support
from tests.search.support import call, edit, prompt, read, reply, run, thinking


def long(word, lines=60):
    return "\n".join(f"{word}_{number} = len([{number}]) < 1" for number in range(lines))


def entries(contents="contents"):
    lines = [actions.GrepLine(text=line, number=1) for line in long("matched").split("\n")]
    return [
        prompt(long("asked"), injections=[Injection(label="Command", text=long("injected"))]),
        thinking(long("pondered")),
        read("till.py", long(contents)),
        call(actions.Grep(pattern="len", files=[actions.GrepFile(path="a.py", lines=lines)])),
        run("ls", "brief_output"),
        call(actions.Command(command="make", output=long("broken"), exit_code=2), Status.ERROR),
        read("notes.py", long("commented"), comment="Not this one"),
        edit("till.py", long("+added")),
        reply(long("answered").replace("\n", "\n\n")),
        run("cat log", long("printed")),
    ]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    site = support.build(tmp_path_factory.mktemp("bulk"), [support.session("Till", *entries())])
    return next(site.glob("app/*.html"))


def fold(page, summary):
    return page.locator(".ca-transcript details", has=page.locator("summary", has_text=summary))


def test_the_page_holds_what_was_said_the_diffs_the_errors_and_what_is_short(file):
    html = file.read_text("utf-8")
    for kept in ("asked_59", "answered_59", "added_59", "broken_59", "commented_59", "brief_output"):
        assert kept in html
    bulk = "".join(msgspec.json.decode(unpacked(file.with_suffix(".md.js")))["bulk"].values())
    for word in ("injected_59", "pondered_59", "contents_59", "matched_59", "printed_59"):
        assert (word in html, word in bulk) == (False, True)


def test_without_javascript_a_block_says_why_it_is_empty(file, open_tab):
    page = open_tab(file, java_script_enabled=False).page
    (block := fold(page, "Read file: till.py")).locator("summary").click()
    assert "Turn JavaScript on" in block.evaluate("one => getComputedStyle(one, '::after').content")


@pytest.mark.parametrize("is_served", [False, True])
def test_an_opened_block_is_coloured_and_can_be_copied_and_linked_to(file, open_tab, serve, is_served):
    address = f"{serve(file.parent.parent)}app/{file.name}" if is_served else file
    tab = open_tab(address, permissions=["clipboard-read", "clipboard-write"])
    assert not any(".md.js" in url for url in tab.requests)
    (block := fold(tab.page, "Read file: till.py")).locator("summary").click()
    expect(block.locator(".hljs-built_in").first).to_have_text("len")
    expect(block.get_by_role("link", name="Link to this call")).to_be_visible()
    tab.assert_clean()
    assert tab.serious_axe_findings() == []
    block.get_by_title("Copy to clipboard").click()
    assert tab.page.evaluate("navigator.clipboard.readText()").strip() == long("contents")


def test_expand_all_fills_every_block_and_a_reload_keeps_the_place(file, open_tab):
    tab = open_tab(file)
    line = tab.page.get_by_text("answered_30 ")
    line.evaluate("one => one.scrollIntoView({block: 'center'})")
    before = top_of(line)
    for step in (lambda: press(tab.page, "Expand all"), tab.page.reload):
        step()
        expect(tab.page.get_by_role("cell", name="matched_59")).to_be_visible()
        expect(tab.page.locator("[data-bulk], .ca-bulk")).to_have_count(0)
        tab.page.wait_for_function(
            "([one, top]) => Math.abs(one.getBoundingClientRect().top - top) < 2",
            arg=[line.element_handle(), before],
            timeout=5000,
        )
    tab.assert_clean()


def test_an_anchor_leads_into_a_block(file, open_tab):
    anchor = fold(open_tab(file).page, "cat log").get_attribute("id")
    page = open_tab(f"{file.as_uri()}#{anchor}").page
    expect(page.locator(":target")).to_contain_text("printed_59")
    expect(page.locator(":target .highlight").last).to_be_in_viewport(ratio=0.5)


@pytest.mark.parametrize("word", ["printed_55", "pondered_55"])
def test_a_search_result_leads_into_a_block(file, open_tab, word):
    page = open_tab(support.search_url(file.parent.parent, word)).page
    support.results(page).click()
    expect(page.locator("details .search-mark--best")).to_be_in_viewport()


def test_a_block_says_that_it_is_loading_or_failed_and_tries_again(file, open_tab, serve):
    page, held = open_tab(f"{serve(file.parent.parent)}app/{file.name}").page, []
    page.route("**/*.md.js*", lambda route: held.append(route))
    with page.expect_request("**/*.md.js*"):
        (block := fold(page, "cat log")).locator("summary").click()
    expect(block.get_by_role("status")).to_have_text("Loading…")
    held[0].abort()
    expect(block.get_by_role("status")).to_contain_text("could not be loaded")
    page.unroute("**/*.md.js*")
    block.get_by_role("button", name="Try again").click()
    expect(block).to_contain_text("printed_59")
    expect(block.locator("summary")).to_be_focused()


def test_an_open_page_never_shows_a_body_of_a_later_build(tmp_path, open_tab):
    site = support.build(tmp_path, [support.session("Till", *entries())])
    page = open_tab(next(site.glob("app/*.html"))).page
    support.build(tmp_path, [support.session("Till", *entries("changed"))])
    (block := fold(page, "Read file: till.py")).locator("summary").click()
    expect(block.get_by_role("status")).to_contain_text("The site has changed")


@pytest.mark.parametrize(
    "inside",
    ['<div id="t-1">x</div>', "[next](b.md)", "![shot](a.png)", "<details><summary>a</summary>b</details>"],
)
def test_a_body_that_the_page_refers_to_stays(inside):
    markdown = f'<details class="tool">\n<summary>s</summary>\n\n{inside}\n\n{long("x")}\n\n</details>'
    assert without_bulk(html := body_html(ParsedPage(markdown))) == (html, {})


def test_a_closing_tag_in_an_attribute_ends_no_body():
    link = '<a href="https://example.com" title="</details><img src=x>">a</a>'
    markdown = f'<details class="tool">\n<summary>s</summary>\n\n{long("x")}\n\n{link}\n\n</details>'
    html, bulk = without_bulk(body_html(ParsedPage(markdown)))
    assert "img" not in html
    assert ["img" in body for body in bulk.values()] == [True]


def test_the_browser_unpacks_any_bytes_whatever_encoding_a_server_names(file, open_tab, serve):
    page = open_tab(f"{serve(file.parent.parent)}app/{file.name}").page
    kind = "text/javascript; charset=utf-8"
    for size in (0, 1, 2, 3, 500_000):
        text = random.Random(size).randbytes(size).decode("latin-1")
        script = packed_script(msgspec.json.encode(text))
        page.route(f"**/{size}.js", lambda route, _, body=script: route.fulfill(body=body, content_type=kind))
        assert page.evaluate("name => sessionSearch.unpack(name)", f"{size}.js") == text
