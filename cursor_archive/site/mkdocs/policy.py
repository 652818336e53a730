"""The content security policy of our pages, a second wall behind the sanitiser. page.html writes it."""

import base64
import hashlib
import re

from mkdocs.config.defaults import MkDocsConfig

from cursor_archive.site.mkdocs.theme import has_own_code
from cursor_archive.support.errors import SiteError

SCRIPT_HASHES = "cursor-archive-script-hashes"
"""Stands in the policy until the theme's inline scripts are known."""

_INLINE_SCRIPT = re.compile(r"<script(?![^>]*(?:\bsrc=|json))[^>]*>(.*?)</script>", re.DOTALL)


def can_have_policy(config: MkDocsConfig) -> bool:
    """Whether the site loads nothing that the policy could block."""
    pictures = f"{config.theme.get('logo')} {config.theme.get('favicon')}"
    return config.theme.get("font") is False and not (
        has_own_code(config)
        or config.repo_url
        or config.extra_javascript
        or config.extra_css
        or config.extra.keys() & {"analytics", "consent", "polyfills", "version"}
        or "//" in pictures
    )


def with_script_hashes(shell: str) -> str:
    """`shell` is the theme's page, before any session text is in it but perhaps for its title."""
    # A browser ignores a policy that is outside the head.
    if not 0 <= shell.find(f"{SCRIPT_HASHES};") < shell.find("<title"):
        raise SiteError("the theme has no block 'site_meta' above its title, where the security policy goes")
    digests = (hashlib.sha256(script.encode()).digest() for script in _INLINE_SCRIPT.findall(shell))
    hashes = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    return shell.replace(SCRIPT_HASHES, hashes, 1)
