"""Finds the stretches of a text that show a secret file, or the output of a command that prints secrets."""

import re
from collections.abc import Callable, Iterable, Iterator

from cursor_archive.redact.finders import finder
from cursor_archive.redact.finders.secret_files import Region, find_in_region
from cursor_archive.redact.judging.file_names import (
    Secrecy,
    secrecy_of_output,
    secrecy_of_path,
    writes_secret_file,
)
from cursor_archive.redact.text.cues import line_start
from cursor_archive.redact.text.escapes import Layer
from cursor_archive.redact.text.spans import BARRIER, Span

_FENCE_OR_END = re.compile(r"^(?:(`{3,})[^\n`]*\n|</details>|\*\*File:\*\*|\x01)", re.MULTILINE)
_DIFF_END = re.compile(r"^(?:diff --git|--- [a/]|```|\x01)", re.MULTILINE)
_OUTPUT_END = re.compile(r"^(?:```|\x01|[^\s]{0,80} ?[$%>] )", re.MULTILINE)
_PROMPT = re.compile(r"(?:^|[$%>#❯✗)] |>|&& |; |sudo )\Z")


@finder
def secret_file_in_a_diff(layer: Layer) -> Iterator[Span]:
    """The lines of a diff, or of a code block, that is headed with a secret file's name.

    takes   +++ b/.env¶@@ -0,0 +1 @@¶+ZONE=«mars»
    takes   --- a/.env¶+++ /dev/null¶@@ -1 +0,0 @@¶-ZONE=«mars»
    takes   See:¶```1:2:.env¶ZONE=«mars»¶```
    leaves  +++ b/.env¶diff --git a/a.sh b/a.sh¶+++ b/a.sh¶+ZONE=mars
    """
    heading = (
        r"(?:\+\+\+ (?:b/)?|--- a/(?=\S{1,500}\n\+\+\+ /dev/null)|\n```(?:[\w:]{0,40}:)?)([^\s`]{1,500})"
    )

    def regions(found: re.Match[str]) -> Iterable[Region]:
        return _until(_DIFF_END, found, secrecy_of_path(found[1]))

    return _in_regions(layer, "diff", heading, regions)


@finder
def secret_file_in_a_search(layer: Layer) -> Iterator[Span]:
    """A line that grep prints from an env file.

    takes   ./.env:3:ZONE=«mars»
    leaves  Put this in .env: ZONE=mars
    """
    return _in_regions(
        layer, "grep", r"\.env:(?=\d+:|\w+=)", lambda found: _until(re.compile("\n"), found, Secrecy.MIXED)
    )


@finder
def secret_file_on_a_page(layer: Layer) -> Iterator[Span]:
    """The code blocks under a secret file's name, on a page that was written under other rules.

    takes   **File:** `.env`¶¶```bash¶ZONE=«mars»¶```
    takes   <summary>📎 File: .env</summary>¶¶```¶ZONE=«mars»¶```
    leaves  **File:** `.env`¶¶</details>¶¶```bash¶ZONE=mars¶```
    """
    heading = r"\*\*File:\*\* `([^`\n]{1,500})`|<summary>📎 [\w ]+: ([^<\n(]{1,500})"
    return _in_regions(
        layer,
        "block",
        heading,
        lambda found: _fences(found.string, found.end(), secrecy_of_path(found[1] or found[2])),
    )


@finder
def output_on_a_page(layer: Layer) -> Iterator[Span]:
    """The output of a command that prints secrets, on a page that was written under other rules.

    takes   ```bash¶cat master.key¶```¶¶```output¶«mars»¶```
    takes   ```bash¶openssl rand -hex 32¶```¶¶```output¶‹hex 64›¶```
    leaves  ```bash¶cat notes.txt¶```¶¶```output¶mars¶```
    """

    def regions(found: re.Match[str]) -> Iterable[Region]:
        before = found.string[max(0, found.start() - 2000) : found.start()]
        _, is_command, command = before.rpartition("```bash\n")
        secrecy = secrecy_of_output(command.rstrip("`\n")) if is_command else None
        return _fences(found.string, line_start(found.string, found.start()), secrecy)

    return _in_regions(layer, "output", "```output\n", regions)


@finder
def pasted_terminal(layer: Layer) -> Iterator[Span]:
    r"""What follows a command that prints or writes secrets, up to the next prompt.

    takes   $ cat .env¶ZONE=«mars»
    takes   C:\shop>type .env¶ZONE=«mars»
    takes   cat > .env <<EOF¶ZONE=«mars»¶EOF
    takes   laptop % openssl rand -hex 32¶‹hex 64›
    leaves  $ cat .env¶$ echo¶ZONE=mars
    leaves  Never cat .env¶ZONE=mars
    leaves  $ cat master.key¶and then it failed
    leaves  $ cat notes.txt¶ZONE=mars
    """

    def regions(found: re.Match[str]) -> Iterable[Region]:
        opening = found.string[line_start(found.string, found.start(1)) : found.start(1)]
        secrecy = Secrecy.MIXED if writes_secret_file(found[1]) else secrecy_of_output(found[1])
        # Nothing says for sure where the output ends, so only what looks like a setting goes.
        secrecy = secrecy and (secrecy if secrecy is Secrecy.MINTED else Secrecy.MIXED)
        return _until(_OUTPUT_END, found, secrecy) if _PROMPT.search(opening[-8:]) else ()

    return _in_regions(layer, "command", r"(?:[$%] )?([a-zA-Z.][^\n]{1,300})\n", regions)


def _in_regions(
    layer: Layer, cue: str, heading: str, regions: Callable[[re.Match[str]], Iterable[Region]]
) -> Iterator[Span]:
    pattern, reach = re.compile(heading), 0
    for place in layer.cues[cue]:
        if place >= reach and (found := pattern.match(layer.text, place)):
            for region in regions(found):
                reach = region.end
                yield from find_in_region(layer.text, region)


def _until(ending: re.Pattern[str], after: re.Match[str], secrecy: Secrecy | None) -> Iterator[Region]:
    if secrecy:
        end = ending.search(after.string, after.end())
        yield Region(after.end(), end.start() if end else len(after.string), secrecy)


def _fences(text: str, position: int, secrecy: Secrecy | None) -> Iterator[Region]:
    while secrecy and (opening := _FENCE_OR_END.search(text, position)) and opening[1]:
        (region,) = _until(re.compile(f"^(?:{opening[1]}$|{BARRIER})", re.MULTILINE), opening, secrecy)
        yield region
        position = region.end + 1
