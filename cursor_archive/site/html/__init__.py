"""Turns one parsed page into the site's HTML. Knows neither MkDocs nor the other pages."""

import re

from cursor_archive.reading.edits import files_of_fences
from cursor_archive.reading.facts import is_cancelled
from cursor_archive.reading.page import ParsedPage, attribute
from cursor_archive.site.html.code import with_code
from cursor_archive.site.html.links import mend_links
from cursor_archive.site.html.turns import laid_out

_PLACE_OF_ROWS = re.compile(r'<tr data-rows="([\w-]+)"></tr>')


def body_html(page: ParsedPage) -> str:
    """Safe HTML, with references still to be resolved. It changes the page's tree, so read that first."""
    root, anchors = page.root, set()
    paths = files_of_fences(page)
    for element in root.css("[id]"):
        if (anchor := attribute(element, "id")) in anchors:
            del element.attrs["id"]
        anchors.add(anchor)
    mend_links(root, anchors)
    # Markdown has no third state, so a cancelled todo is written as ticked and struck out.
    in_calls = {box.mem_id for box in root.css("details.tool input[checked]")}
    for box in root.css("input"):
        state = "Done" if "checked" in box.attributes else "Not done"
        if box.mem_id in in_calls and is_cancelled(box):
            state = "Cancelled"
            del box.attrs["checked"]
        box.attrs["type"], box.attrs["disabled"], box.attrs["aria-label"] = "checkbox", "", state
    for table in root.css("table"):
        scroller = root.parser.create_node("div")
        table.attrs["class"], scroller.attrs["class"], scroller.attrs["tabindex"] = (
            "ca-table",
            "ca-scroll",
            "0",
        )
        table.insert_before(scroller, move=True)
        scroller.insert_child(table, move=True)
    folded = {attribute(pre, "data-fence") for pre in root.css("details pre")}
    html = with_code(laid_out(page), page.fences, folded, paths)
    return _PLACE_OF_ROWS.sub(lambda place: page.rows.get(place[1], ""), html)
