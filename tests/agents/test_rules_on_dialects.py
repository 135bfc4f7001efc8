"""The built-in rules are right or silent in every dialect, and their fixes damage no link."""

import pytest

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.turns import ALL_CHECKS
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document


def findings(name, text):
    design = DesignProse(Document(text + "\n", Syntax.of(name)))
    return [finding for check in ALL_CHECKS for finding in check.findings_in(design)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "The hub reads one flag per parcel, which should be fast."),
        ("a.md", "[Limits](#limits-\\(v2\\))\n\n## Limits (v2) {#limits-(v2)}\n\nText."),
        ("a.md", "[Goals](#goals-&-scope)\n\n## Aims {#goals-&-scope}\n\nText."),
        ("a.md", "See [the caps](#heading=h.1a2b3c4d5e6f) and [this](#_Toc12345)."),
        ("a.md", "## Contents\n\n- [A](#heading=h.1)\n- [B](#b)\n\n## A\n\nText.\n\n## B\n\nText."),
        ("a.md", "(caps)=\n## Limits\n\nSee [them](#caps), and [another page](#install/linux)."),
        ("a.md", '## Setup\n\n=== "On Linux"\n\n    See [it](#setup-on-linux).'),
        ("a.md", "Use [`@cache`][cache] or [the client][relay.client]."),
        ("a.md", '--8<-- "limits.md"\n\nSee [the caps](#caps).'),
        (
            "a.md",
            "## 1. Pack\n\nA.\n\n## 2.1 Send\n\nB.\n\n## 2.2 Again\n\nC.\n\n## 3. Check\n\nD.",
        ),
        ("a.md", "## 一、概述\n\n见 §2。\n\n## 二、设计\n\n好。\n\n## Appendix A\n\nText."),
        (
            "a.md",
            "# T\n\n## Stories (Optional)\n\n### Story 1\n\n## Risks, if any\n\n## B\n\nText.",
        ),
        ("a.md", "The sum is $TBD + the the$.\n\n$$\nTODO: x\n$$\n\n![TODO: hubs](hubs.png)"),
        ("a.md", "See [TODO](TODO.md) and [TBD].\n\n[TBD]: https://example.com"),
        ("a.md", '[A](#limits) [B](#caps)\n\n<h2 align="center">Limits</h2>\n\n> ## Caps'),
        ("a.md", "# T\n\n## Notes (optional section)\n\n## 其他（可選）\n\n## B\n\nText."),
        ("a.mdx", "See [it](#caps).\n\n## Limits [#caps]\n\nText."),
        ("a.rst", "See `a: b`_.\n\n.. _`a: b`: https://example.com"),
        ("a.md", "Use [a class method][classmethod] with [the client][relay.client]."),
        ("a.md", "# T\n\n:::{example}\n## A\n\n## B\n\nText.\n:::"),
        ("a.mdx", "export const owners = ['ops', TBD]\n\n{/* TODO: the the chart */}\n\nText."),
        ("a.mdx", '<Card title="TODO: the the">\n  Text. {/* TBD */}\n</Card>'),
        ("a.rst", ".. contents:: Index\n\nSee `index`_ and ``TODO: x``.\n\n.. TODO: later"),
        ("a.rst", "* Item::\n\n    TODO: the the\n\n====  ====\nthe   the\n====  ===="),
        ("a.adoc", "// TODO: later\n\n* Item\n+\n----\nTODO: the the\n----"),
        (
            "a.txt",
            "1. Goals\n\n   See Section 4.4. of the other protocol.\n\n2. Limits\n\n   None.",
        ),
    ],
)
def test_it_is_silent(name, text):
    assert [finding.problem for finding in findings(name, text)] == []


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.md", '!!! warning "Limits"\n\n    The cap is TBD.', "The cap is TBD"),
        ("a.md", "!!! note\n\n    See [the table](#caps).", "anchor #caps"),
        ("a.md", "```{note}\nThe cap is TBD.\n```", "The cap is TBD"),
        ("a.md", "Text[^a].\n\n[^a]: It waits for the the broker.", "the the"),
        ("a.md", "It waits for the\u00a0the broker.", "the the"),
        ("a.md", "Retries follow [the table].\n\n[the table]: #backoff", "anchor #backoff"),
        ("a.md", "# T\n\n## Optional fields\n\n## B\n\nText.", "is empty"),
        ("a.md", "(a)=\n## Limits\n\nSee [them](#limitz).", "nearest is #limits"),
        ("a.rst", ".. note::\n\n   The cap is TBD.", "The cap is TBD"),
        ("a.rst", "====  =====\nScan  TBD\n====  =====", "TBD"),
        ("a.rst", "See `the caps`_.", 'called "the caps"'),
        ("a.adoc", "|===\n|Scan |TBD\n|===", "TBD"),
        ("a.txt", "1. Goals\n\n   See Section 7.\n\n2. Limits\n\n   None.", "no section 7"),
    ],
)
def test_it_is_right(name, text, words):
    [finding] = findings(name, text)
    assert words in finding.problem


@pytest.mark.parametrize(
    ("link", "repointed", "unlinked"),
    [
        ('[*the* caps](#limitz-v2 "Caps")', '[*the* caps](#limits-v2 "Caps")', "*the* caps"),
        ("[Limits (v2)](#limitz-\\(v2\\))", "[Limits (v2)](#limits-v2)", "Limits (v2)"),
        ("[caps](<#limitz v2>)", "[caps](<#limits-v2>)", "caps"),
    ],
)
def test_a_fix_leaves_a_whole_link_or_its_words(link, repointed, unlinked):
    text = f"## Limits (v2)\n\nSee {link} now."
    [finding] = findings("a.md", text)
    mended = [text[: span.start] + new + text[span.end :] for span, new in finding.remedies]
    assert mended == [text.replace(link, repointed), text.replace(link, unlinked)]


def test_an_entry_of_the_contents_with_a_dead_link_is_repointed_and_keeps_its_words():
    contents = "- [A](#a)\n- [<code>Bee</code> hive](#-hive)\n"
    [finding] = findings("a.md", f"## Contents\n\n{contents}\n## A\n\nX.\n\n## `Bee` hive\n\nY.")
    assert finding.problem == "it links to #-hive, which is no heading"
    assert finding.remedies[0].text == contents.replace("#-hive", "#bee-hive")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.adoc", "See link:guide.html[TODO: the guide]."),
        ("a.adoc", "It is capped.footnote:[TODO: check the figure] They back off"),
        ("a.adoc", "[NOTE]\nTODO: fill this in later\n\nNext."),
        ("a.md", "Read [TODO: write the guide][g] first.\n\n[g]: https://example.com"),
        ("a.md", "**Draft only. TODO: fix this later.**"),
        ("a.md", "!!! note\n\n    TODO: fill this in later"),
        ("a.rst", ".. note:: TODO: fill this in later"),
    ],
)
def test_no_deletion_is_offered_that_would_damage_the_markup(name, text):
    [finding] = findings(name, text)
    assert finding.remedies == (None,)


def test_a_doubled_word_is_taken_out_of_a_table_that_stays_one(cli, tmp_path):
    table = "+---------------+---+\n| {} | b |\n+---------------+---+\n"
    (tmp_path / "a.rst").write_text(table.format("the the thing"))
    result = cli("review", "a.rst", "--reviewer", "rules", "--json")
    assert result.statuses == {"R1-01": "resolved"}
    assert result.file("spec.rst").strip() == table.format("the thing    ").strip()
