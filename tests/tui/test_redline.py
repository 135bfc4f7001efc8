"""A change is drawn where it stands, in the shape of its block, and no word of it is lost."""

import random
import re

import pytest

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.tui.redline.pieces import RedlinedPieces
from drafthouse_tui.tui.render.rows import text_of
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.themes import Palette, load_theme

PALETTE = Palette(load_theme("dark"), colourless=True)
TABLE = "| Key | Use |\n|---|---|\n| a | one |\n| b | two |\n"
both_ways = pytest.mark.parametrize("is_proposal", [True, False], ids=["proposed", "recorded"])


def drawn(old, new, is_proposal, syntax=Syntax.MARKDOWN):
    shown = old if is_proposal else new
    other = new if is_proposal else old
    pages = SpecPieces(Document(shown, syntax))
    pieces = RedlinedPieces(pages, splices_between(shown, other), lead_on=is_proposal)
    assert len(pieces) == len(pages)
    rows = [row for index in range(len(pieces)) for row in pieces[index].render(200, PALETTE)]
    return [" ".join(text_of(row).split()) for row in rows]


@both_ways
@pytest.mark.parametrize(
    ("old", "new", "rows"),
    [
        ("It **waits** 5 s.\n", "It **waits** 9 s.\n", ["It waits [-5-] {+9+} s."]),
        ("A.\n\nC.\n", "A.\n\nNew one.\n\nC.\n", ["A.", "", "{+New one.+}", "", "C."]),
        ("A.\n\nTODO it\n\n### B\n", "A.\n\n### B\n", ["A.", "", "[-TODO it-]", "", "B"]),
        ("A.\n\nLast words.\n", "A.\n", ["A.", "", "[-Last words.-]"]),
        ("- a\n- c\n", "- a\n- b\n- c\n", ["• a", "• {+b+}", "• c"]),
        ("- a\n  - x\n  - y\n", "- a\n  - y\n", ["• a", "◦ [-x-]", "◦ y"]),
        ("```\nx = 1\ny\n```\n", "```\nx = 2\ny\n```\n", ["│ x = [-1-] {+2+}", "│ y"]),
        ("### Old name\n", "### New name\n", ["[-Old-] {+New+} name"]),
        ("one two\nthree\n", "one\ntwo three\n", ["one two three"]),
        ("See [it](#intro).\n", "See [it](#outro).\n", ["See [it](#[-intro-] {+outro+})."]),
    ],
)
def test_a_change_is_drawn_in_place(old, new, rows, is_proposal):
    assert drawn(old, new, is_proposal) == rows


@both_ways
def test_a_changed_table_is_still_a_table(is_proposal):
    assert drawn(TABLE, TABLE.replace("one", "first"), is_proposal)[2] == "a [-one-] {+first+}"
    without_row = TABLE.replace("| a | one |\n", "")
    assert drawn(TABLE, without_row, is_proposal)[2:] == ["[-a-] [-one-]", "b two"]


@both_ways
def test_restructured_text_is_redlined_too(is_proposal):
    old = "Title\n=====\n\nIt waits ``5`` s.\n"
    rows = drawn(old, old.replace("``5``", "``9``"), is_proposal, Syntax.RST)
    assert rows[-1] == "It waits [-5-] {+9+} s."


@both_ways
def test_every_word_of_both_versions_is_drawn_and_marked_as_what_it_is(is_proposal):
    shapes = [
        "{} {}\n\n",
        "### {} {}\n\n",
        "- {}\n  - {}\n\n",
        "```\n{}\n{}\n```\n\n",
        "> {} {}\n\n",
    ]
    chance = random.Random(2)
    names = (f"word{number}" for number in range(10**6))

    def block():
        return chance.choice(shapes).format(next(names), next(names))

    for _ in range(150):
        blocks = [block() for _ in range(chance.randrange(1, 6))]
        old = "".join(blocks)
        for _ in range(chance.randrange(1, 4)):
            index = chance.randrange(len(blocks))
            reworded = re.sub(r"word\d+", next(names), blocks[index], count=1)
            blocks[index] = chance.choice(["", block(), reworded, blocks[index] + block()])
        new = "".join(blocks) or block()
        text = " ".join(drawn(old, new, is_proposal))
        as_new = set(re.findall(r"word\d+", re.sub(r"\[-.*?-\]", "", text)))
        as_old = set(re.findall(r"word\d+", re.sub(r"\{\+.*?\+\}", "", text)))
        assert as_new == set(re.findall(r"word\d+", new)), (old, new)
        assert as_old == set(re.findall(r"word\d+", old)), (old, new)
