"""Citations are found as models write them, and nothing else is taken for one."""

import pytest

from drafthouse_tui.checks.citations import CitationChecker

NAMES = [
    "Makefile",
    "app/(admin)/[id]/page.tsx",
    "bin/timeout",
    "docs/design.md",
    "jobs/util.py",
    "my code/old pay.py",
    "src/__init__.py",
    "src/pay.py",
    "src/util.py",
    "src/支付.py",
    "rules/fees.drl",
]


class Code:
    names = NAMES

    def lines(self, name):
        return [f"line {number}" for number in range(1, 101)] if name in NAMES else None


CHECKER = CitationChecker(Code(), ["design.md"], "See src/old.py.", ["notes/api.md"])


def cited(text):
    return [
        each.place if each.is_found else f"{each.place} {each.verdict}"
        for each in CHECKER.citations_in(text)
    ]


@pytest.mark.parametrize(
    "written",
    [
        "src/pay.py:12",
        "See src/pay.py:12.",
        "(src/pay.py:12)",
        "`src/pay.py:12`",
        "`src/pay.py`:12",
        "**src/pay.py:12**",
        "./src/pay.py:12",
        "/src/pay.py:12",
        "src\\pay.py:12",
        "src/pay.py:12:5: timeout = None",
        "src/pay.py:12, 3 times over",
        "src/pay.py:12 - 30 seconds",
        "src/pay.py:L12",
        "src/pay.py#L12",
        "src/pay.py L12",
        "[the call](src/pay.py#L12)",
        "[pay.py:12](src/pay.py#L12)",
        "[src/pay.py:12](src/pay.py)",
        "src/pay.py, line 12",
        "`src/pay.py` (line 12)",
        "src/pay.py at line 12",
        'File "src/pay.py", line 12, in charge',
        "src/pay.py, line 12 of charge()",
        "Line 12 of `src/pay.py`",
        "on line 12 in src/pay.py.",
        "pay.py:12",
        "见src/pay.py:12。",
    ],
)
def test_one_line(written):
    assert cited(written) == ["src/pay.py:12"]


@pytest.mark.parametrize(
    "written",
    [
        "src/pay.py:12-20",
        "src/pay.py:12–20",
        "src/pay.py#L12-L20",
        "src/pay.py, lines 12 to 20",
        "src/pay.py (lines 12 – 20)",
        "lines 12-20 of src/pay.py",
    ],
)
def test_a_run_of_lines(written):
    assert cited(written) == ["src/pay.py:12-20"]


@pytest.mark.parametrize(
    ("written", "places"),
    [
        ("src/pay.py:3,9-10", ["src/pay.py:3", "src/pay.py:9-10"]),
        ("lines 3 and 9 of pay.py", ["src/pay.py:3", "src/pay.py:9"]),
        ("line 3 of pay.py, line 9 of src/util.py", ["src/pay.py:3", "src/util.py:9"]),
        ("Makefile:4 and bin/timeout:2", ["Makefile:4", "bin/timeout:2"]),
        ("fees.drl:80", ["rules/fees.drl:80"]),
        ("src/\\_\\_init\\_\\_.py:1", ["src/__init__.py:1"]),
        ("`app/(admin)/[id]/page.tsx:7`", ["app/(admin)/[id]/page.tsx:7"]),
        ("`my code/old pay.py:7`", ["my code/old pay.py:7"]),
        ("支付.py:7", ["src/支付.py:7"]),
        ("util.py:7", ["util.py:7 ambiguous"]),
        ("In jobs/util.py it waits (util.py:7).", ["jobs/util.py:7"]),
        ("src/pay.py:100", ["src/pay.py:100"]),
        ("src/pay.py:99-101", ["src/pay.py:99-101 no_line"]),
        ("src/pay.py:0", ["src/pay.py:0 no_line"]),
        ("lib/pay.py:1", ["lib/pay.py:1 no_file"]),
        ("ay.py:1", ["ay.py:1 no_file"]),
        ("../src/pay.py:1", ["../src/pay.py:1 no_file"]),
    ],
)
def test_names_and_verdicts(written, places):
    assert cited(written) == places


@pytest.mark.parametrize(
    "written",
    [
        "at 10:30, or 2027-01-02T10:30:15",
        "https://example.com/src/pay.py#L12 and http://docs.rs:3000/a.py:1",
        "localhost:8080, db.internal:5432, 10.0.0.1:80, docs.rs:443",
        "python:3.11, redis:7, ghcr.io/org/app:12, v1.2:3, pay.py:1.5",
        "§4.1:2, section 4.1, line 3, RFC 9110:15, a ratio of 3:1",
        "timeout:30 and self.retries:3",
        "design.md:12, docs/design.md:12, line 4 of design.md",
        "api.md:3",
        "line 3 of the table, and src/pay.py with no line",
    ],
)
def test_what_is_no_citation(written):
    assert cited(written) == []


def test_an_agent_is_not_asked_to_mend_a_name_that_the_spec_gives():
    assert cited("src/old.py:3") == ["src/old.py:3 no_file"]
    assert CHECKER.objection_to(CHECKER.citations_in("src/old.py:3")) is None


@pytest.mark.parametrize("mark", ["a", "/", "a.py:", "1,", "/[a", "line 1 ", "lines 1, ", "://"])
def test_a_long_run_of_one_mark_is_read(mark):
    assert cited(f"src/pay.py:12 {mark * 50_000}")[0] == "src/pay.py:12"
