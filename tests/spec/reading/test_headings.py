"""Sections are found in plain text, and by the numbers and titles of every dialect."""

import pytest

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.locations import locate, sections_on_offer
from tests.support.reviews import answer, fix, point

RFC = """\
Relay Protocol

Abstract

   It moves parcels.

Table of Contents

   1. Introduction ....................................... 2
   2. Delivery ........................................... 2

1.  Introduction

   The steps are these:

   1.  Pack

   2.  Send

Hub Team                 Informational                  [Page 1]
\f
RFC 9999                     Relay                      May 2030


2.  Delivery

2.1.  Timeouts

   A send waits for ever.

2.2.  What Happens When Every One of the Hubs Is Down at the Very Same
      Moment

   Nothing.

Appendix A.  Examples

A.1.  One Hub

   Leeds.

Author's Address

   None.
"""


def headings(text, name="design.txt"):
    return [section.heading for section in Document(text, Syntax.of(name)).sections[1:]]


def test_an_rfc_has_its_sections_and_neither_its_contents_nor_its_lists():
    document = Document(RFC, Syntax.TEXT)
    assert [(section.level, section.heading) for section in document.sections[1:]] == [
        (2, "Abstract"),
        (2, "Table of Contents"),
        (2, "1. Introduction"),
        (2, "2. Delivery"),
        (3, "2.1. Timeouts"),
        (3, "2.2. What Happens When Every One of the Hubs Is Down at the Very Same Moment"),
        (2, "Appendix A. Examples"),
        (3, "A.1. One Hub"),
        (2, "Author's Address"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Goals\nShip.\n\n2. Limits\nNone.\n", ["1. Goals", "2. Limits"]),
        ("Steps:\n\n1. Pack\n2. Send\n3. Check\n", []),
        ("Steps:\n\n1. Pack\n\n2. Send\n\n3. Check\n", []),
        ("1. Goals\n\n1. Pack\n\n2. Send\n\n2. Limits\n\nNone.\n", ["1. Goals", "2. Limits"]),
        (
            "1. Goals\n\n2. Limits\n\n1. Goals\n\nShip.\n\n2. Limits\n\nNo.",
            ["1. Goals", "2. Limits"],
        ),
        (
            "1. Goals\n\nShip.\n\n2. Design\n2.1 Caps\n\nFive.\n",
            ["1. Goals", "2. Design", "2.1 Caps"],
        ),
        ("1. Goals\n\nSee\n2.1 Caps for more\n\nIt has\n1.1 Pack\n1.2 Send\n", ["1. Goals"]),
        ("1. Goals\n\nShip.\n\n2. Out of scope.\n\nBilling.\n", ["1. Goals", "2. Out of scope."]),
        ("I. Goals\n\nShip.\n\nII. Design\n\nHubs.\n", ["I. Goals", "II. Design"]),
        ("一、概述\n（一）背景\n正文\n二、设计\n正文\n", ["一、概述", "（一）背景", "二、设计"]),
        ("1. Setup\n\n# the port\nport = 1\n\n# the host\nhost = a\n", ["1. Setup"]),
        ("# Design\nText.\n\n1. Do this\n\nSo.\n\n2. Do that\n\nSo.\n", ["Design"]),
        ("Relay\n=====\n\nUse `a`.\n\nCaps\n~~~~\n\nUse `b`.\n", ["Relay", "Caps"]),
        ("12 January 2030\n\nText.\n\n30 days is the limit\n", []),
        ("GOALS\n\nShip.\n\nOPEN QUESTIONS\nNone.\n", ["GOALS", "OPEN QUESTIONS"]),
        ("Relay\n=====\n\nShip.\n\nLimits\n------\nNone.\n", ["Relay", "Limits"]),
        (
            "一、概述\n\n内容。\n\n（一）背景\n\n内容。\n\n二、设计\n内容。\n",
            ["一、概述", "（一）背景", "二、设计"],
        ),
        ("第1章 概要\n\n本文。\n\n１．１ 目的\n\n本文。\n", ["第1章 概要", "１．１ 目的"]),
        ("# Relay\n\n1. Pack\n\n   Well.\n\n2. Send\n\n## Limits\n", ["Relay", "Limits"]),
        ("= Relay\n\n== Limits\n\nNone.\n", ["Relay", "Limits"]),
        ("Relay\n=====\n\n.. note:: Hi.\n\n``Caps``\n~~~~~~~~\n", ["Relay", "Caps"]),
    ],
)
def test_the_headings_of_a_text_file(text, expected):
    assert headings(text) == expected


@pytest.mark.parametrize(
    ("name", "text", "location", "heading"),
    [
        ("a.txt", RFC, "§2.1", "2.1. Timeouts"),
        ("a.txt", RFC, "Appendix A", "Appendix A. Examples"),
        ("a.txt", RFC, "Examples > One Hub", "A.1. One Hub"),
        ("a.md", "## **Goals & scope** {#goals-&-scope}\n", "Goals & scope", "Goals & scope"),
        ("a.md", "## Goals {#goals-&-scope}\n", "Goals {#goals-&-scope}", "Goals"),
        ("a.md", "## 1\\. Goals\n", "§1", "1. Goals"),
        ("a.md", "# Relay ![Build](b.svg)\n", "Relay Build", "Relay Build"),
        ("a.mdx", "## Goals {/* #goals */}\n", "Goals", "Goals"),
        ("a.md", "## 一、概述\n### （一）背景\n## 二、设计\n", "§1", "一、概述"),
        ("a.md", "## 一、概述\n### （一）背景\n## 二、设计\n", "设计", "二、设计"),
        ("a.md", "## 第十二章 附则\n", "第12章", "第十二章 附则"),
        ("a.md", "## 🎯 Risks\n", "Risks", "🎯 Risks"),
        ("a.md", "## 2.0 Design\n", "§2", "2.0 Design"),
        ("a.md", "## 2.1概述\n", "§2.1", "2.1概述"),
        ("a.md", "## ２．１　目的\n", "2.1", "２．１ 目的"),
        (
            "a.rst",
            "The :mod:`relay` *API*\n======================\n",
            "The relay API",
            "The relay API",
        ),
        ("a.rst", "The :mod:`relay`\n================\n", "The :mod:`relay`", "The relay"),
        ("a.adoc", "Relay\n-----\n\nText.\n", "Relay", "Relay"),
        ("a.adoc", "[[caps]]\n== The *hard* caps\n", "The hard caps", "The hard caps"),
    ],
)
def test_a_section_is_found_as_it_is_cited(name, text, location, heading):
    assert [each.heading for each in locate(Document(text, Syntax.of(name)), location)] == [heading]


@pytest.mark.parametrize("name", ["relay.txt", "rfc9999"])
def test_a_fix_in_plain_text_is_proven_by_its_number(cli, agent, tmp_path, name):
    (tmp_path / name).write_text(RFC)
    agent.says(
        r1=point(location="§2.1", quote="waits for ever"),
        i1=fix(find="waits for ever", replace="waits 5 s", evidence="§2.1"),
        r2=answer("R1-01", "RESOLVED"),
    )
    result = cli("review", name, "--reviewer", agent.name, "--json")
    assert result.outcome == "clean"
    assert result.file("spec.txt").strip() == RFC.replace("for ever", "5 s").strip()
    assert cli("verify", "last").code == 0


def test_a_location_that_is_not_there_is_answered_with_those_that_are(review, agent):
    result = review(r1=point(), i1=[fix(evidence="§7"), fix()], r2=answer("R1-01", "RESOLVED"))
    assert result.outcome == "clean"
    repair = agent.prompts("i1")[1]
    assert '"§7" is not a section of the spec. Its sections are "Payments", "1' in repair


def test_of_very_many_sections_the_nearest_are_offered():
    text = "".join(f"## Part {number}\n\nText.\n\n" for number in range(200)) + "## Timeouts\n"
    offer = sections_on_offer(Document(text, Syntax.MARKDOWN), "Time outs")
    assert offer.startswith("Of its 201 sections, the nearest are ")
    assert '"Timeouts"' in offer
    assert offer.count('", "') == 29
    assert (
        sections_on_offer(Document("Text.\n", Syntax.TEXT), "§1")
        == 'Its only section is "Preamble"'
    )


def test_a_fix_that_brings_in_markup_changes_no_other_section():
    text = "1. Goals\n\nWe use foo here.\n\n2. Design\n\nIt is bar.\n"
    before = Document(text, Syntax.TEXT)
    assert headings(text.replace("foo", "`foo` and **`baz`**")) == ["1. Goals", "2. Design"]
    # Even if it tips the guess, both versions are read alike.
    after = Document(text.replace("foo here.", "foo.\n\n## A\n\n## B\n\n## C\n\nD."), Syntax.TEXT)
    assert after.read_as is not before.read_as
    assert check_evidence(before, after, "2. Design") is not EvidenceVerdict.CHANGED
