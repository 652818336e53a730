"""Huge and odd input under a cap on memory. The cap on processor time only stops a runaway."""

import json
import sys

import pytest

from benchmarks.extremes import EXTREMES
from cursor_archive.model.limits import MAX_MARKDOWN_LENGTH, MAX_VALUE_BYTES
from tests.running import COMMAND, process, unpacked
from tests.stores import call, reply, user

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def capped(*arguments):
    return process("prlimit", f"--data={400 * 2**20}", "--cpu=120", *COMMAND, *arguments)


def built(store, archive):
    """The text of all the session's pages, and of the site's with all that they load."""
    capped("export", store.folder, "--archive", archive.path)
    capped("build", "--no-export", "--archive", archive.path, "--site", archive.site)
    pages = sorted(archive.path.rglob("*.md"), key=lambda path: (len(path.name), path.name))
    on_site = [archive.site / page.relative_to(archive.path).with_suffix(".html") for page in pages]
    markdown, html = ("".join(path.read_text("utf-8") for path in paths) for paths in (pages, on_site))
    bulk = (json.loads(unpacked(page.with_suffix(".md.js")))["bulk"].values() for page in on_site)
    return markdown, html + "".join(map("".join, bulk))


def test_extreme_messages_are_kept_whole(store, archive):
    store.chat("s", user("Go"), *(make(1) for make in EXTREMES.values()), reply("The end"))
    markdown, html = built(store, archive)
    for text in (markdown, html):
        assert text.count("word " * 999_999) == 2
        assert "b49998" in text
        assert "The end" in text
    assert ">" * 1_000_000 in markdown
    assert "&gt;" * 1_000_000 in html


def test_what_is_far_past_a_limit_is_never_loaded_or_parsed(store, archive):
    spans = "`a` " * MAX_MARKDOWN_LENGTH
    deep = '{"a":' * 1_000_000 + "1" + "}" * 1_000_000
    store.chat("s", user("Go"), reply("Too large"), reply(spans), call("t", deep), reply("The end"))
    store.sql("UPDATE cursorDiskKV SET value = zeroblob(?) WHERE key = 'bubbleId:s:b1'", 15 * MAX_VALUE_BYTES)
    for text in built(store, archive):
        assert "larger than 32 MB" in text
        assert spans.strip() in text
        assert "The end" in text
