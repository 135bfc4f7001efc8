"""A quote is grounded as a reader sees it, but not with a word missing or changed."""

import pytest

from drafthouse_tui.spec import document as document_module
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.quotes import find_quote

SPEC = """\
# Relay

## 1. Delivery

- **FR-001**: The hub MUST retry.
- The `max_wait` option has no bound.
- Sends follow the [backoff table](https://example.com/b) exactly.

The hub waits for the broker, which may be down, and then drops the parcel.

Set retry\\_count to 5\\. A batch holds 10–20 parcels &amp; no more — ever.

发送失败后，系统会**一直**
重试直到成功。

It is **un**safe[^why] to wait 50 s.

| Step | Limit |
|---|---|
| `Scan` | 5 s |

## 2. Storage

Rows are *not* kept. The `max_wait` option has no bound.
"""


def quoted(quote, location="§1", text=SPEC, syntax=Syntax.MARKDOWN):
    span = find_quote(Document(text, syntax), quote, location)
    return span and text[span.start : span.end]


@pytest.mark.parametrize(
    ("quote", "source"),
    [
        ("FR-001: The hub MUST retry", "**FR-001**: The hub MUST retry"),
        ("• FR-001: The hub", "**FR-001**: The hub"),
        ("The max_wait option has no bound", "The `max_wait` option has no bound"),
        (
            "follow the backoff table exactly",
            "follow the [backoff table](https://example.com/b) exactly",
        ),
        ("the broker ... drops", "the broker, which may be down, and then drops"),
        ("the broker […] drops", "the broker, which may be down, and then drops"),
        ('"The `max_wait` option … no bound"', "The `max_wait` option has no bound"),
        ("Set retry_count to 5.", "Set retry\\_count to 5\\."),
        ("holds 10-20 parcels & no more--ever", "holds 10–20 parcels &amp; no more — ever"),
        ("系统会一直重试直到成功", "系统会**一直**\n重试直到成功"),
        ("the hub waits", "The hub waits"),
        ("Then drops the parcel", "then drops the parcel"),
        ("unsafe to wait", "**un**safe[^why] to wait"),
        ("Scan | 5 s", "`Scan` | 5 s"),
        ("MUST retry. The max_wait", "MUST retry.\n- The `max_wait`"),
    ],
)
def test_a_quote_as_it_is_seen_is_found(quote, source):
    assert quoted(quote) == source


@pytest.mark.parametrize(
    "quote",
    [
        "FR-001: The hub MAY retry",
        "FR-001: The hub must retry",
        "The max_wait option has bound",
        "Rows are kept",
        "drops the parcel ... waits for the broker",
        "the broker ... loses the parcel",
        "A batch holds 10-2",
        "unsafe to wait 5",
        "safe to wait",
    ],
)
def test_a_quote_with_a_word_missing_or_changed_is_not(quote):
    assert quoted(quote) is None


def test_the_section_that_is_named_goes_first():
    span = find_quote(Document(SPEC, Syntax.MARKDOWN), "The max_wait option", "§2")
    assert span.start > SPEC.index("Storage")


@pytest.mark.parametrize(
    ("syntax", "text", "quote"),
    [
        (
            Syntax.RST,
            "Use ``max_wait`` as `the guide <https://a.example>`_ says.",
            "max_wait as the guide says",
        ),
        (Syntax.RST, "====  =====\nScan  waits\n      long\nSort  no\n====  =====", "waits long"),
        (
            Syntax.ASCIIDOC,
            "Use `max_wait` as link:a.html[the *guide*] says.",
            "max_wait as the guide says",
        ),
        (
            Syntax.TEXT,
            "   A send waits for\n\nHub Team    Informational    [Page 1]\n\f\n\n   the broker.",
            "waits for the broker",
        ),
    ],
)
def test_in_other_markups(syntax, text, quote):
    found = quoted(quote, "", text + "\n", syntax)
    assert found.startswith(("``max", "`max", "waits"))
    assert found.endswith(quote.split()[-1])


def test_a_quote_that_is_nowhere_costs_few_readings(monkeypatch):
    text = "".join(f"## Part {n}\n\nThe *hub* {n} waits for the broker.\n\n" for n in range(1000))
    document = Document(text, Syntax.MARKDOWN)
    read = []
    real = document_module.read_block
    monkeypatch.setattr(
        document_module, "read_block", lambda *given: read.append(1) or real(*given)
    )
    assert find_quote(document, "The broker waits for the hub") is None
    assert len(read) <= 16
    span = find_quote(document, "The hub 987 waits")
    assert text[span.start : span.end] == "The *hub* 987 waits"


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("The call is unsafe to retry.", "safe to retry"),
        ("Wait 15 s before a retry.", "5 s before a retry"),
        ("The limit is 1000 rows.", "The limit is 100"),
        ("Clients can't retry.", "Clients can"),
        ("Compute `2**8` bytes.", "Compute 28 bytes"),
        ("Run `rm --force` now.", "Run rm-force now"),
        ("Use a || b here.", "Use a b here"),
        ("It has 10<sup>6</sup> bytes.", "106 bytes"),
        ("A List<Row> of rows.", "List of rows"),
    ],
)
def test_part_of_a_word_is_another_word(text, quote):
    assert quoted(quote, "", text + "\n") is None


@pytest.mark.parametrize(
    ("syntax", "text", "quote"),
    [
        (Syntax.MARKDOWN, "**注意：**客户端必须重试。", "注意：客户端必须重试"),
        (Syntax.MARKDOWN, "它「必须重试」三次。", "它“必须重试”三次"),
        (Syntax.RST, "Clients must retry [1]_.", "Clients must retry."),
        (Syntax.RST, "Each :class:`~relay.Hub` retries.", "Each Hub retries."),
        (
            Syntax.MARKDOWN,
            f"{'It waits, ' * 6}until the gateway answers.",
            f"{'It waits, ' * 6}unt",
        ),
    ],
)
def test_other_ways_to_see_the_same(syntax, text, quote):
    assert quoted(quote, "", text + "\n", syntax)[:2] in text[:4]
