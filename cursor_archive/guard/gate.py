"""The leak gate: scans pages as they are on disk, and says where a finding is but never what."""

import re
from collections.abc import Sequence
from pathlib import Path

from cursor_archive.archive.page_file import read_body, read_text
from cursor_archive.config.options import Options
from cursor_archive.pages.frontmatter import OUR_KEYS, split_page
from cursor_archive.redact.redactor import Finding, Redactor
from cursor_archive.support.cache import Cache
from cursor_archive.support.errors import GateError
from cursor_archive.support.hashing import fingerprint
from cursor_archive.support.parallel import map_in_processes

_MOST_LISTED = 20
_KEY = re.compile(r"(\w+):")


def check_files(paths: Sequence[Path], options: Options, archive: Path) -> list[tuple[Path, Finding]]:
    """The findings in these pages of `archive`, and in their paths."""
    if not options.redact:
        return []
    gate = Gate(Path(options.archive), Redactor(options))
    unknown = [path for path in paths if not gate.is_known_clean(path.read_bytes())]
    results = map_in_processes(gate.findings_in, unknown)
    findings = [(path, finding) for path, found in zip(unknown, results, strict=True) for finding in found]
    # A page's address is published too, and its folder is named after its project.
    names = {path: path.relative_to(archive).as_posix() for path in paths}
    clean = {path: gate.redactor.without_words(name) for path, name in names.items()}
    findings += [(path, Finding(1, "word in the path")) for path in names if clean[path] != names[path]]
    return [(archive / clean[path] if clean[path] != names[path] else path, one) for path, one in findings]


def enforce(paths: Sequence[Path], options: Options) -> None:
    """Raises GateError."""
    if findings := check_files(paths, options, Path(options.archive)):
        lines = [f"{path}:{finding.line}: {finding.kind}" for path, finding in findings[:_MOST_LISTED]]
        more = f" (and {len(findings) - _MOST_LISTED} more)" if len(findings) > _MOST_LISTED else ""
        raise GateError(
            f"the pages hold what must not be published: {'; '.join(lines)}{more}. "
            "`cursor-archive scrub` redacts it, and `redact_allow` passes a false alarm"
        )


class Gate:
    """Scans pages, and remembers the clean ones so that each is scanned once."""

    def __init__(self, archive: Path, redactor: Redactor) -> None:
        self.redactor, self._verdicts = redactor, Cache.open("clean", archive)

    def remember_clean(self, text: bytes) -> None:
        """Note that a scan has just found nothing in this page, or in this body of a page."""
        self._verdicts.set(fingerprint([self.redactor.digest, text]), b"")

    def is_known_clean(self, text: bytes) -> bool:
        return self._verdicts.has(fingerprint([self.redactor.digest, text]))

    def knows_body_of(self, path: Path) -> bool:
        """Whether no more than the page's front-matter is left to scan."""
        return self.is_known_clean(path.read_bytes()) or self.is_known_clean(read_body(path).encode())

    def findings_in(self, path: Path) -> list[Finding]:
        text = read_text(path)
        try:
            meta, body = split_page(text)
        except ValueError:
            meta, body = {}, text
        head = text[: len(text) - len(body)]
        found = [one for one in self.redactor.findings(head) if self._stands(one, head, meta)]
        if not self.is_known_clean(body.encode()):
            above = head.count("\n")
            found += [one._replace(line=one.line + above) for one in self.redactor.findings(body)]
        if not found:
            self.remember_clean(text.encode())
        return found

    def _stands(self, finding: Finding, head: str, meta: dict[str, object]) -> bool:
        """Whether a finding in the front-matter is real, and not made by YAML's own quotes and colons."""
        lines = head.split("\n")[: finding.line]
        key = next(filter(None, map(_KEY.match, reversed(lines))), None)
        if not key or key[1] not in OUR_KEYS or "#" in lines[-1]:
            return True
        return bool(self.redactor.redact(meta.get(key[1]))[1])
