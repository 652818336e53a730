"""The site runs no one's script and calls no outside host."""

import json
import re

import pytest

from tests.stores import call, reply, run, user

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(2)>',
    "</title></summary></details><svg onload=alert(3)>",
    "&lt;script&gt;alert(4)&lt;/script&gt;",
    "[click](javascript:alert(5)) ![pixel](https://outside.example/p.png) ![p](//outside.example/q.png)",
    '<link rel=stylesheet href="https://outside.example/a.css"><style>@import "//outside.example";</style>',
    '<meta http-equiv="refresh" content="0;url=https://outside.example"><iframe src="https://outside.example">',
    '<pre class="mermaid">graph</pre>\n\n```mermaid\ngraph TD\n```',
    "text\n{: onmouseover=alert(6) }\n\n{{ 6 * 7 }} {% raw %}",
]


@pytest.mark.parametrize("with_policy", [True, False])
def test_whatever_stands_in_a_store_or_a_hand_edited_page(store, archive, open_tab, with_policy):
    for number, text in enumerate(HOSTILE):
        edit = call("write", {"path": text, "contents": text}, {})
        bubbles = (
            user(f"needle {text}", modelInfo={"modelName": text}),
            reply(text),
            run(text, text),
            run("long enough to load on demand", f"{text}\n" * 40),
            call(text, {text: text}),
            edit,
        )
        store.chat(
            f"s{number}", *bubbles, name=text, folder=f"/srv/{text.replace('/', '')}", unifiedMode=text
        )
    archive.export(store.folder, "--author", HOSTILE[1])
    for text, page in zip(HOSTILE, archive.pages().values(), strict=True):
        page.edit("## Assistant", f"## Assistant\n\n{text}\n")
        page.add_keys(
            f"tags: [{json.dumps(text)}]\ndescription: {json.dumps(text)}\ntemplate: none.html\nhide: 7"
        )
    archive.build()
    files = sorted(archive.site.rglob("*.html"))
    for file in files if not with_policy else ():
        # A site with scripts of its own has no policy, so the sanitiser has to be enough.
        file.write_text(re.sub('<meta http-equiv="Content-Sec[^>]*>', "", file.read_text("utf-8")), "utf-8")
    tab = open_tab(f"{(archive.site / 'search.html').as_uri()}?q=needle")
    tab.page.wait_for_selector("#search-results[data-state=done]")
    assert tab.page.locator("a.search-result").count() == len(HOSTILE)
    for file in files:
        tab.page.goto(file.as_uri())
        tab.page.evaluate("document.querySelectorAll('details').forEach(block => block.open = true)")
        tab.page.locator("[data-bulk]").first.wait_for(state="detached")
        assert (
            tab.page.locator("[onerror], [onload], [onmouseover], [href^='javascript'], iframe").count() == 0
        )
    tab.assert_clean()
