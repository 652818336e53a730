"""Calls that read, change, list or search files."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from cursor_archive.model import actions
from cursor_archive.model.actions import DiffChunk, GrepFile, GrepLine, GrepMode
from cursor_archive.sources.claude_code.call import Call
from cursor_archive.sources.common.actions import by_directory
from cursor_archive.sources.common.diffs import chunk_of, chunks_of_replacements, split_lines
from cursor_archive.sources.common.values import JsonDict, as_dict, dicts, integer, string, strings

_NUMBERED = re.compile(r"^ *(\d{1,9})(?:→|\t|$)", re.MULTILINE)
_TREE_ITEM = re.compile(r"^( +)- (.+)$", re.MULTILINE)
_NO_FINDING = re.compile(
    r"No (?:files|matches) found|Found \d+ (?:total |files?\b)|\[Showing results |\(Results are |--$|$"
)
_GREP_MODES = {"content": GrepMode.CONTENT, "count": GrepMode.COUNT}
_PATH = r"(?:[A-Za-z]:[\\/])?[^:=]{0,1000}?"
_IN_ONE_FILE = re.compile(r"()(\d{1,9})([:-])")
# A name can hold `-1-` and a line can hold `:1:`, so the likeliest reading is tried first.
_GREP_LINES = (
    re.compile(rf"({_PATH}\.[A-Za-z]\w{{0,20}})-(\d{{1,9}})(-)"),
    re.compile(rf"({_PATH}):(\d{{1,9}})(:)"),
    re.compile(rf"({_PATH})-(\d{{1,9}})(-)"),
)
_UNNUMBERED = re.compile(rf"({_PATH}):")


def read(call: Call) -> actions.Read:
    file = actions.FileRead(path=_path(call), first_line=integer(call.args.get("offset")))
    kept = as_dict(call.details.get("file"))
    if (content := string(kept.get("content"))) is not None:
        file.content, file.first_line = content, integer(kept.get("startLine")) or 1
    elif call.result and (first := _NUMBERED.match(call.result)):
        file.content, file.first_line = _NUMBERED.sub("", call.result), int(first[1])
    else:
        file.content = call.result
        return actions.Read(files=[file])
    if file.first_line and file.content:
        file.last_line = file.first_line + file.content.count("\n", 0, -1)
    return actions.Read(files=[file])


def edit(call: Call) -> actions.Edit:
    chunks = _patch(call) or list(chunks_of_replacements(dicts(call.args.get("edits")) or [call.args]))
    return actions.Edit(files=[actions.FileEdit(path=_path(call), chunks=chunks)])


def write(call: Call) -> actions.Edit:
    content = string(call.details.get("content"), call.args.get("content"), call.args.get("new_source"))
    chunks = _patch(call)
    if content and (call.details.get("type") == "create" or (call.result or "").startswith("File created")):
        chunks = [chunk_of(["+" + line for line in split_lines(content)])]
    return actions.Edit(
        files=[actions.FileEdit(path=_path(call), chunks=chunks, code=None if chunks else content)]
    )


def _path(call: Call) -> str:
    return call.arg("file_path", "notebook_path", "path") or ""


def _patch(call: Call) -> list[DiffChunk]:
    return list(map(_hunk, dicts(call.details.get("structuredPatch"))))


def _hunk(hunk: JsonDict) -> DiffChunk:
    numbers = (integer(hunk.get(name)) or 0 for name in ("oldStart", "oldLines", "newStart", "newLines"))
    lines = [line for line in strings(hunk.get("lines")) if not line.startswith("\\")]
    return chunk_of(["@@ -{},{} +{},{} @@".format(*numbers), *lines])


def list_directory(call: Call) -> actions.ListDirectory:
    items, above = [], list[str]()
    for indent, name in _TREE_ITEM.findall(call.result or ""):
        above[max(len(indent) // 2 - 1, 0) :] = [name.rstrip("/")]
        items.append(actions.DirectoryItem(name="/".join(above), is_directory=name.endswith("/")))
    return actions.ListDirectory(path=_path(call), items=None if call.result is None else items)


def glob(call: Call) -> actions.Glob:
    action = actions.Glob(pattern=call.arg("pattern") or "", scope=call.arg("path"))
    if call.result is not None:
        action.directories = by_directory(_findings(call))
    return action


def grep(call: Call) -> actions.Grep:
    mode = _GREP_MODES.get(call.arg("output_mode") or "", GrepMode.FILES)
    action = actions.Grep(pattern=call.arg("pattern") or "", scope=call.arg("path", "glob"), mode=mode)
    if call.result is None:
        return action
    scope, findings = call.arg("path") or "", _findings(call)
    if mode is GrepMode.FILES:
        action.files = [GrepFile(path=path) for path in findings]
    elif mode is GrepMode.COUNT:
        counts = (line.rpartition(":") for line in findings)
        action.files = [GrepFile(path=path or scope, count=integer(count)) for path, _, count in counts]
    else:
        action.files = []
        for path, line in _grep_lines(findings, scope):
            if not action.files or action.files[-1].path != path:
                action.files.append(GrepFile(path=path))
            action.files[-1].lines.append(line)
    return action


def _findings(call: Call) -> list[str]:
    lines = split_lines(call.result or "")
    if call.details.get("truncated") or (lines and lines[-1].startswith(("[Showing", "(Results are"))):
        call.entry.remarks.append("The results were limited")
    return [line for line in lines if not _NO_FINDING.match(line)]


def _grep_lines(lines: list[str], scope: str) -> Iterator[tuple[str, GrepLine]]:
    """A line lacks its path if one file was searched, and its number unless that was asked for."""
    patterns = (_IN_ONE_FILE,) if all(map(_IN_ONE_FILE.match, lines)) else _GREP_LINES
    found = [next(filter(None, (pattern.match(line) for pattern in patterns)), None) for line in lines]
    if 2 * found.count(None) >= len(lines):
        yield from _unnumbered_lines(lines, scope)
        return
    path = scope
    for line, parts in zip(lines, found, strict=True):
        if parts:
            path = parts[1] or scope
            yield path, GrepLine(text=line[parts.end() :], number=int(parts[2]), is_context=parts[3] == "-")
        else:
            yield path, GrepLine(text=line)


def _unnumbered_lines(lines: list[str], scope: str) -> Iterator[tuple[str, GrepLine]]:
    name = PureWindowsPath(scope).name
    paths = {parts[1] for parts in map(_UNNUMBERED.match, lines) if parts}
    if "." in name and not any(f"{name}/" in path or f"{name}\\" in path for path in paths):
        yield from ((scope, GrepLine(text=line)) for line in lines)
        return
    for line in lines:
        dashes = (dash.start() for dash in re.finditer("-", line[:1000]))
        if end := next((at for at in dashes if line[:at] in paths), None):
            yield line[:end], GrepLine(text=line[end + 1 :], is_context=True)
        elif parts := _UNNUMBERED.match(line):
            yield parts[1], GrepLine(text=line[parts.end() :])
        else:
            yield scope, GrepLine(text=line)
