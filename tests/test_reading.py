"""Reading a page back, also after a careless edit."""

import pytest

from cursor_archive.reading.page import ParsedPage, Role
from cursor_archive.reading.passages import passages_in
from cursor_archive.site.html import body_html

TURN = """## User

<div class="user-message" id="t-{0}" markdown="1">

Ask {0}

</div>

*[2026-03-02 09:14:05 UTC]*

## Assistant

Answer {0}

<details class="tool" id="c-{0}" data-kind="edit" data-path="{0}.py" data-status="{1}" markdown="1">
<summary>Edit</summary>

```diff
+new {0}
```

</details>

"""


@pytest.mark.parametrize("left_open", ["", "<blockquote>\n\n", "<span>\n\n", "<div>\n\n"])
def test_turns_calls_edits_and_passages(left_open):
    page = ParsedPage(TURN.format("a", "ok") + left_open + TURN.format("b", "error"))
    assert [block.anchor for block in page.blocks if block.role is Role.CALL] == ["c-a", "c-b"]
    assert [block.paths for block in page.blocks if block.is_edit] == [["a.py"]]
    assert [f"{one.anchor} {one.text}" for one in passages_in(page, everything=False)] == [
        text for x in "ab" for text in (f"t-{x} Ask {x}", f"t-{x} Answer {x}", f"c-{x} {x}.py\nnew {x}")
    ]


def test_a_page_cannot_stand_in_for_one_of_its_own_fences():
    page = ParsedPage('<pre data-fence="0">mine</pre>\n\n<pre data-fence="0"></pre>\n\n```\ncode\n```\n')
    assert passages_in(page, everything=False)[0].text.split() == ["mine", "code"]
    assert body_html(page).endswith("<code>code\n</code></pre></div>")


@pytest.mark.parametrize("piece", ["<div>", "<li><dd>", "<div><table></div><td></table>"])
def test_deep_nesting_is_shown_as_text(piece):
    assert "shown as text" in body_html(ParsedPage(piece * 1000))


@pytest.mark.parametrize("piece", ["<ul><li>a<li>b</ul>", "<table><tr><td>a<td>b<tr><td>c</table>", "<p>a"])
def test_tags_that_need_no_closing_are_not_taken_for_nesting(piece):
    assert "shown as text" not in body_html(ParsedPage(piece * 1000))


def grep_table(*contents):
    rows = "".join(f"| `a.py` | {content} | L1 |\n" for content in contents)
    return ParsedPage(f"| File | Content | Line |\n|---|---|---|\n{rows}")


def test_a_greps_rows_are_set_aside_and_still_read_and_shown():
    page = grep_table("`a < b`", "*near*")
    assert len(page.rows) == 1
    assert page.text_of([page.root]).split()[3:] == "a.py a < b L1 a.py near L1".split()
    assert "<td><code>a &lt; b</code></td>" in body_html(page)


def test_a_greps_row_with_any_other_markup_is_sanitised_and_linked():
    page = grep_table("<img src=x onerror=go()>", '<code onclick="go()">x</code>', "*https://example.com*")
    assert page.rows == {}
    assert "go()" not in (html := body_html(page))
    assert 'href="https://example.com"' in html
