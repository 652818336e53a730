"""An export's scan of a page passes over what it has read already, and must still agree with the gate."""

import pytest

from cursor_archive.config.options import Options
from cursor_archive.pages.markup import fence
from cursor_archive.redact import Reading, Redactor
from cursor_archive.redact.abridging import abridged
from cursor_archive.redact.rule import ALL_RULES
from tests.redact.examples import examples_in

REDACTOR = Redactor(Options())
COMMENTS = "# nothing to see on this line\n" * 40


def scanned_both_ways(above, text, below="", language="text", redactor=REDACTOR):
    reading = Reading()
    text = redactor.redact(text, reading)[0]
    page = f"## User\n\n{above}\n\n{fence(text, language)}\n\n{below}\n"
    return page, redactor.scrub_page(page, reading)[0], redactor.scrub(page)[0], reading


def test_the_middle_of_a_long_clean_text_is_left_out_and_what_stands_in_for_it_is_no_finding():
    page, quick, _, reading = scanned_both_ways("My password is safe", f"{COMMENTS}middle\n{COMMENTS}")
    short = abridged(page, reading.clean_texts)
    assert "middle" not in short
    assert (quick, REDACTOR.findings(short)) == (page, [])


@pytest.mark.parametrize("middle", ["ann@shop.example", "\x1b[1mbold"])
def test_a_text_that_redaction_or_rendering_changed_is_scanned_whole(middle):
    page, *_, reading = scanned_both_ways("", f"{COMMENTS}{middle}\n{COMMENTS}")
    assert abridged(page, reading.clean_texts) == page


@pytest.mark.parametrize(
    ("above", "language", "secret"),
    [
        ("**File:** `.env`", "text", "ZONE=venus"),
        ("**File:** `master.key`", "text", "venus"),
        ("**File:** `secrets.py`", "text", "zone = 'venus'"),
        ("```bash\nls; cat .env\n```", "output", "ZONE=venus"),
        ("```bash\nopenssl rand -hex 16\n```", "output", bytes(range(40, 200, 10)).hex()),
    ],
)
def test_a_secret_file_that_only_the_page_names_loses_its_middle_too(above, language, secret):
    page, quick, whole, _ = scanned_both_ways(above, f"{COMMENTS}{secret}\n{COMMENTS}", "", language)
    assert secret in page
    assert quick == whole
    assert secret not in quick


@pytest.mark.parametrize("lines", range(24, 36, 2))
def test_a_script_is_read_whole_where_it_can_be_the_command_of_an_output(lines):
    comments, output = "# nothing to see on this line\n" * lines, fence("ZONE=venus", "output")
    _, quick, whole, _ = scanned_both_ways("", f"{comments}ls; cat .env\n{comments}", output, "bash")
    assert quick == whole
    assert ("venus" in quick) == (lines > 32)


@pytest.mark.parametrize(
    ("options", "above"),
    [
        (Options(redact_patterns=("(?s)BEGIN NOTE.*?END NOTE",)), "BEGIN NOTE"),
        (Options(redact_allow=("mars", "[0-9a-f]{32}")), "**File:** `.env`"),
    ],
)
def test_the_configs_own_rules_hold_in_the_middle_too(options, above):
    text = f"{COMMENTS}ZONE=venus\n# END NOTE\n{COMMENTS}"
    _, quick, whole, _ = scanned_both_ways(above, text, redactor=Redactor(options))
    assert quick == whole
    assert "venus" not in quick


def test_every_example_of_a_rule_is_found_alike_when_a_code_block_cuts_through_it():
    examples = (one.entry for rule in ALL_RULES.values() for one in examples_in(rule.doc) if one.secrets)
    cuts = [
        (text[:at], text[at + 1 :])
        for text in examples
        if isinstance(text, str)
        for at in (text.find("\n"), text.rfind("\n"), text.rfind(" "))
        if at > 0
    ]
    found = 0
    for start, end in dict.fromkeys(cuts):
        for arrangement in (
            (start, f"{end}\n{COMMENTS * 2}"),
            ("", f"{COMMENTS * 2}{start}", end),
            ("", f"{COMMENTS}{start}\n{COMMENTS}", f"{end}\n\n{fence(end)}"),
        ):
            page, quick, whole, _ = scanned_both_ways(*arrangement)
            assert quick == whole, (start, end)
            found += whole != page
    assert found > 50
