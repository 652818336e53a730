"""What editors, hooks and Markdown formatters do to a page."""

import re

import yaml


def strip_trailing_spaces(text):
    return re.sub(r"(?m)[ \t]+$", "", text)


def windows_line_ends(text):
    return text.replace("\n", "\r\n")


def squeeze_blank_lines(text):
    return re.sub(r"(?m)^(#+ .*|</details>)\n\n", r"\1\n", text)


def restyle(text):
    """As prettier and mdformat do: other marks, list numbers and quotes, padded tables, folded YAML."""
    _, head, body = text.split("---\n", 2)
    for pattern, replacement in (
        (r"^\*([^*\n]+)\*$", r"_\1_"),
        (r"^- ", "* "),
        (r"^\d+\. ", "1. "),
        (r" \| ", "   |  "),
        (r"&lt;", r"\\<"),
        (r"#[0-9A-F]{6}\b", lambda colour: colour[0].lower()),
        (r"^(```\w*)\n(\{|\[)\n\s*", r"\1\n\2 "),
        (r"(</summary>)\n\n", r"\1\n\n\n"),
    ):
        body = re.sub(pattern, replacement, body, flags=re.MULTILINE)
    return f"---\n{yaml.safe_dump(yaml.safe_load(head), width=40)}---\n{body}"


FORMATTERS = (strip_trailing_spaces, windows_line_ends, squeeze_blank_lines, restyle)


def format_pages(folder, formatter):
    for path in folder.rglob("*.md"):
        path.write_text(formatter(path.read_text("utf-8")), encoding="utf-8", newline="")


def as_of_version_0_1(text):
    """Its pages lack the record of their blocks, and are otherwise the same."""
    return re.sub(r"(?m)^blocks: .*\n", "", text, count=1)
