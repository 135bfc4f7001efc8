"""Finds what looks like a file and its lines in an agent's prose, such as "src/pay.py:12-20".

A host and its port, or an image and its tag, look the same. So a place counts as a citation only if
it has the name of a code file, or names a file that is on offer, which `checks/citations.py` knows.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Web frameworks name folders "[id]" and "(admin)".
_PATH = r"(?<![\w@.+$/\\-])(?P<path>(?:[\w@.+$/\\-]|(?<=/)\[[\w.]++\]|(?<=/)\(\w++\))++)"
_NUMBER = r"\d{1,7}+(?![\w%]|\.\d)"
_TIGHT_RANGE = rf"L?{_NUMBER}(?:[-–—‑]L?{_NUMBER})?"
_RANGE = rf"{_NUMBER}(?:(?:[-–—‑]| [-–] | to | through ){_NUMBER})?"
_IN_WORDS = rf"(?i:line {_RANGE}|lines {_RANGE}(?:(?:, and |, | and ){_RANGE})*+)"
_MARKS = r"""[`*"'”]{0,3}+"""

_PATH_THEN_LINES = re.compile(
    rf"""{_PATH}{_MARKS}(?:(?::|\#(?=L))(?P<tight>{_TIGHT_RANGE}(?:,{_TIGHT_RANGE})*+)"""
    rf"|(?:[,:]? (?:at |on |around )?| \()(?P<loose>{_IN_WORDS}|(?=L){_TIGHT_RANGE}))"
)
_LINES_THEN_PATH = re.compile(rf"""\b(?P<loose>{_IN_WORDS}) (?:of|in) [`*"'“]{{0,3}}+{_PATH}""")
_ONE_RANGE = re.compile(r"(\d+)(?:(?: ?[-–—‑] ?| to | through )L?(\d+))?", re.IGNORECASE)
_URL = re.compile(r"://[^\s)>\]]++")
# Chinese and Japanese put no space between a word and the path after it.
_GLUED_WORD = re.compile(r"\A[\u2e80-\ud7ff]+(?=[A-Za-z])")

_CODE_ENDINGS = frozenset(
    """
    bash bzl c cc cfg cjs clj cmake conf cpp cs css cu dart env erl ex exs fs go gradle graphql
    groovy h hcl hpp hs html ini ipynb java jl js json jsx kt kts lock lua m md mjs ml mm nix php pl
    properties proto ps1 py pyi r rb rs rst scala scss sh sol sql svelte swift tf toml ts tsx txt
    vue xml yaml yml zig
    """.split()  # noqa: SIM905  (as a list it would take 74 lines)
)
# Several of those endings are also countries' domains.
_USUAL_PORTS = (80, 443, 8080, 8443)


@dataclass(frozen=True)
class CitedPlace:
    """Holds a name and a run of lines, as an agent wrote them."""

    name: str
    line: int
    last_line: int
    name_end: int
    """Where the name ends in the text. A name with a space in it starts before `name` does."""

    @property
    def names_code(self) -> bool:
        """Say whether it is plainly a file of code, even if there is no such file."""
        may_be_a_host = "/" not in self.name and self.line == self.last_line
        return _has_code_ending(self.name) and not (may_be_a_host and self.line in _USUAL_PORTS)


def cited_places(text: str) -> list[CitedPlace]:
    """Return each run of lines that the text gives together with a name, in order."""
    text = _URL.sub(_blanked, text)
    places = [place for match in _LINES_THEN_PATH.finditer(text) for place in _places_in(match)]
    # In "line 3 of a.py, line 9 of b.py", line 9 is not of a.py.
    rest = _LINES_THEN_PATH.sub(_blanked_if_code, text)
    places += [place for match in _PATH_THEN_LINES.finditer(rest) for place in _places_in(match)]
    return sorted(places, key=lambda place: place.name_end)


def _places_in(match: re.Match[str]) -> Iterator[CitedPlace]:
    written = match["path"].rstrip(".")
    # A backslash escapes an underscore in Markdown, and otherwise parts folders.
    name = _GLUED_WORD.sub("", written).replace("\\_", "_").replace("\\", "/")
    name = name.removeprefix("./").removeprefix("/")
    for first, last in _ONE_RANGE.findall(match["loose"] or match["tight"]):
        line = int(first)
        yield CitedPlace(name, line, max(line, int(last or 0)), match.start("path") + len(written))


def _has_code_ending(name: str) -> bool:
    _, dot, ending = name.rpartition(".")
    return bool(dot) and ending.lower() in _CODE_ENDINGS


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _blanked_if_code(match: re.Match[str]) -> str:
    return _blanked(match) if _has_code_ending(match["path"].rstrip(".")) else match[0]
