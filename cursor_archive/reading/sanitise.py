"""Pages can be edited by hand, so only what the exporter writes, and harmless formatting, gets through."""

import re

import nh3

from cursor_archive.model.limits import MAX_NESTING, TOO_DEEP, OverLimitError

_TAGS = """a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark
ol p pre s small span strong sub summary sup table tbody td th thead tr u ul"""
_CALL_DATA = {"data-tool", "data-kind", "data-path", "data-paths", "data-status", "data-child"}
_ANCHOR = re.compile(r"[tc]-[0-9A-Za-z-]{1,64}")
_ALIGNED = {f"text-align: {side}" for side in ("left", "center", "right")}

# A parser takes all that follows one of these for its content. GitHub too shows them as text.
_SWALLOWING_TAG = re.compile(
    r"<(?=/?(?:script|style|textarea|title|xmp|iframe|noembed|noframes|noscript|plaintext|template"
    r"|select|svg|math)[\s/>])",
    re.IGNORECASE,
)
_ANY_TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*)")
_INNERMOST = re.compile(r"<(code|strong|em|summary|h4)>[^<]*+</\1>")
"""Elements that hold only text. Most are such, and the depth check can skip them."""
_NEVER_NESTED = frozenset("br hr img input p".split())
_CLOSED_BY = {"li": "li", "dd": "dd dt", "dt": "dd dt", "td": "td th tr", "th": "td th tr", "tr": "tr"}
"""These need no closing tag, and end where one of the listed tags begins."""
_DEEPEST = 2 * MAX_NESTING + 20


def _only_our_anchors(_tag: str, name: str, value: str) -> str | None:
    # Any other id could stand in for one of the theme's, or shadow a global of its scripts.
    return None if name == "id" and not _ANCHOR.fullmatch(value) else value


_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={
        "*": set(),
        "a": {"href", "title"},
        "details": {"id", *_CALL_DATA},
        "div": {"id", "data-kind", "data-original"},
        "img": {"src", "alt"},
        "input": {"checked"},
        "ol": {"start"},
        "pre": {"data-fence"},
        "tr": {"data-rows"},
    },
    allowed_classes={
        "details": {"tool", "thinking", "notice", "injected", "user-edit"},
        "div": {"user-message", "brief", "notice"},
    },
    tag_attribute_values={"td": {"style": _ALIGNED}, "th": {"style": _ALIGNED}},
    attribute_filter=_only_our_anchors,
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)


def sanitise(html: str) -> str:
    """Raises OverLimitError for nesting that would take nh3 quadratic time."""
    html = _SWALLOWING_TAG.sub("&lt;", html)
    _check_depth(html)
    return _CLEANER.clean(html)


def _check_depth(html: str) -> None:
    """A closing tag counts only for the innermost element, since a parser can ignore any other."""
    inside = [""]
    for closing, name in _ANY_TAG.findall(_INNERMOST.sub(" ", html)):
        if (tag := name.lower()) in _NEVER_NESTED:
            continue
        while (ends := _CLOSED_BY.get(inside[-1])) and (
            inside[-1] != tag if closing else tag in ends.split()
        ):
            inside.pop()
        if not closing:
            inside.append(tag)
        elif inside[-1] == tag:
            inside.pop()
        if len(inside) > _DEEPEST:
            raise OverLimitError(f"it is {TOO_DEEP}")
