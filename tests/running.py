"""Runs the product as its users do, and reads what it wrote."""

import json
import os
import re
import subprocess
import sys

from click.testing import CliRunner

from cursor_archive.archive.page_file import read_page
from cursor_archive.cli import main
from cursor_archive.support.compression import zstd

COMMAND = (sys.executable, "-m", "cursor_archive")


def cli(*arguments, status=0):
    """In this process, where the secret rules are already loaded."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def process(*command, status=0, env=None, **how):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        check=False,
        **how,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def files_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


class Archive:
    def __init__(self, path):
        self.path = path

    def export(self, *arguments, status=0, **options):
        config = ("--config", self.config(**options)) if options else ()
        result = cli("export", *arguments, *config, "--archive", self.path, "--json", status=status)
        return json.loads(result.stdout)

    def build(self, *arguments, status=0, **options):
        config = ("--config", self.config(**options)) if options else ()
        where = ("--archive", self.path, "--site", self.site)
        return cli("build", *(arguments or ["--no-export"]), *config, *where, status=status).output

    def config(self, **options):
        path = self.path.with_name("options.yml")
        block = {"archive": str(self.path), **options}
        path.write_text(json.dumps({"plugins": [{"cursor-archive": block}]}), encoding="utf-8")
        return path

    @property
    def site(self):
        return self.path.with_name("site")

    def pages(self):
        """The current first parts, by id."""
        found = [Page(path) for path in sorted(self.path.rglob("*.md"))]
        return {page.meta["id"]: page for page in found if not {"part", "superseded"} & page.meta.keys()}

    def only(self):
        (page,) = self.pages().values()
        return page

    def html(self, page):
        return self.site / page.path.relative_to(self.path).with_suffix(".html")


class Page:
    def __init__(self, path):
        self.path = path
        self.meta, self.body = read_page(path)

    @property
    def summaries(self):
        return re.findall(r'<details class="tool".*\n<summary>(.*)</summary>', self.body)

    @property
    def statuses(self):
        return re.findall(r'<details class="tool".* data-status="(\w+)"', self.body)

    def has_in_order(self, *texts):
        return re.search(".*".join(map(re.escape, texts)), self.body, re.DOTALL) is not None

    def edit(self, old, new):
        text = self.path.read_text(encoding="utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new, 1), encoding="utf-8", newline="\n")

    def add_keys(self, lines):
        self.edit("format: 1\n", f"format: 1\n{lines}\n")


def everything_in(folder):
    """The names and text of all files, with a site's search index and downloads unpacked, in lower case."""
    files = ((str(path), data) for path, data in files_in(folder).items() if "data" not in path.parts)
    files = ((name, b"" if name.endswith((".md.js", "paths.js")) else data) for name, data in files)
    downloads = map(unpacked, [*folder.rglob("*.md.js"), *folder.rglob("paths.js")])
    return "\n".join(
        [index_text(folder), *downloads, *(name + data.decode(errors="replace") for name, data in files)]
    ).lower()


def unpacked(script):
    """The JSON in a packed script."""
    text = json.loads(script.read_bytes().decode("utf-16").partition("=")[2].removesuffix(";"))
    data = re.sub(rb"(?s)\xd7(.?)", lambda pair: bytes(0xD7 + n for n in pair[1]), text.encode("utf-16-le"))
    return zstd.decompress(data).decode()


def index_text(site):
    """All that a site's search index holds, unpacked."""
    return "\n".join(map(unpacked, sorted(site.rglob("session-search/data/*"))))
