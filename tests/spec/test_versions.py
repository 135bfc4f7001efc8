"""Checks that the short cuts for a new version change no result, and that they are taken."""

import gc
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher

import pytest

from drafthouse_tui.spec import document as document_module
from drafthouse_tui.spec import matching
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.comparing import runs
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.edits import Edit, apply_edits
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence, sections_changed
from drafthouse_tui.spec.locations import heading_offset
from drafthouse_tui.spec.merging import labels
from drafthouse_tui.spec.merging.merge import merge
from drafthouse_tui.spec.parsing import asciidoc, rst, simple_markdown
from drafthouse_tui.spec.parsing.commonmark import parse_commonmark
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.splices import spliced, splices_between
from drafthouse_tui.text import split_lines

LINES = [
    *("", "", "", "", "", "  ", "text", "more text", "**bold** text", "  indented", "    code"),
    *("# A", "## 2. B", "### *C* #", "Title", "=====", "-----", "---", "== D", "----", "::"),
    *("```", "```", "  ```", "~~~", "<!--", "-->", "<div>", "[a]: /url", "[link](url)", "> quote"),
    *("- item", "* item", "  - nested", "1. one", "7. seven", "    1. nested", "2) two", "-"),
    *("| a | b |", "|---|---|", "- a | b", ".. note::"),
    *("!!! note", ":::tip", ":::", "<table>", "</table>", "[^1]: note", "(a)=", "% remark"),
    *("{/*", "*/}", "export const a = {", "}", '=== "Tab"', "> [!NOTE]", "[a]: /other"),
]
HEADINGS = {Syntax.MARKDOWN: "## {}\n", Syntax.RST: "{}\n--------\n", Syntax.ASCIIDOC: "== {}\n"}


def long_spec(sections: int, syntax: Syntax = Syntax.MARKDOWN) -> str:
    body = "\nIt sends a request.\n\n- one\n  - two\n\n```py\nx\n```\n\nRetries are\nleft open.\n\n"
    return "".join(HEADINGS[syntax].format(f"Part {n}") + body for n in range(sections))


def record_calls(monkeypatch, owner, name):
    """Wrap a function, and return the list to which each call's arguments are added."""
    calls = []
    original = getattr(owner, name)

    def recording(*arguments, **keywords):
        calls.append(arguments)
        return original(*arguments, **keywords)

    monkeypatch.setattr(owner, name, recording)
    return calls


def parsed_whole(text, syntax):
    if syntax is Syntax.MARKDOWN:
        return parse_commonmark(text)
    module = rst if syntax is Syntax.RST else asciidoc
    return module._parse_chunk._parse(text, ())


@pytest.mark.parametrize("syntax", [Syntax.MARKDOWN, Syntax.RST, Syntax.ASCIIDOC])
def test_a_version_made_from_shared_chunks_equals_a_whole_parse(syntax):
    generator = random.Random(11)
    for _ in range(200):
        pool = ["", "", *generator.sample(LINES, 12)]
        lines = generator.choices(pool, k=16)
        for _ in range(8):
            index = generator.randrange(len(lines) + 1)
            lines[index : index + generator.randrange(2)] = generator.choices(
                pool, k=generator.randrange(1, 3)
            )
            # The first line keeps two rules from being taken for front matter.
            text = "\n".join(["Top", *lines, ""])
            document = Document(text, syntax)
            whole = parsed_whole(text, syntax)
            assert document.blocks == whole.blocks, text
            assert document.definitions == whole.definitions, text
            assert document.lines == split_lines(text)
            own = [document.source(section.start, section.own_end) for section in document.sections]
            assert document.own_texts == own


@pytest.mark.parametrize("syntax", [Syntax.MARKDOWN, Syntax.RST, Syntax.ASCIIDOC])
def test_a_fix_builds_only_what_it_touches(monkeypatch, syntax):
    before = read_document(long_spec(300, syntax), syntax)
    sections = record_calls(monkeypatch, document_module, "Section")
    folded = record_calls(monkeypatch, matching, "Folded")
    assert find_quote(before, "are left open", "Part 7")
    assert heading_offset(before, "Part 7")
    after, _ = apply_edits(before, [Edit("are left open", "are made twice")], ["Part 7"])
    assert check_evidence(before, after, "Part 7") is EvidenceVerdict.CHANGED
    assert sections_changed(before, after) == ["Part 7"]
    assert "+made twice." in unified_diff(before, after)
    assert len(set(after.chunks) - set(before.chunks)) == 1
    assert after.outline is before.outline
    assert len(sections) < 30
    assert max(len(text) for text, *_ in folded) < 200


def test_common_markdown_needs_no_full_parser(monkeypatch):
    calls = record_calls(monkeypatch, simple_markdown, "parse_commonmark")
    assert len(read_document(long_spec(40).replace("request", "reply")).sections) == 41
    assert calls == []


def test_old_versions_are_not_kept_alive():
    document = read_document("# Only\n\n" + "".join(f"Limit {n} is open.\n\n" for n in range(600)))
    documents = weakref.WeakSet()
    chunks = weakref.WeakSet()
    for number in range(30):
        before = document
        document, _ = apply_edits(before, [Edit(f"Limit {number} is open", "It is ten")])
        assert check_evidence(before, document, "Only") is EvidenceVerdict.CHANGED
        documents.add(document)
        chunks.update(document.chunks)
    gc.collect()
    assert len(documents) <= 8
    assert len(chunks) <= 8


def test_two_threads_read_the_same_versions():
    texts = [long_spec(30).replace("one", f"> quoted {n}", n) for n in range(20)]
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda text: read_document(text).blocks, texts + texts))
    assert found == [parse_commonmark(text).blocks for text in texts + texts]


def test_runs_are_those_of_difflib():
    generator = random.Random(5)
    for _ in range(150):
        kinds = generator.choice([2, 8, 150])
        old = [str(generator.randrange(kinds)) for _ in range(generator.choice([6, 40, 260]))]
        new = list(old)
        for _ in range(generator.randrange(12)):
            index = generator.randrange(len(new) + 1)
            new[index : index + generator.randrange(4)] = generator.choices(
                old, k=generator.randrange(4)
            )
        opcodes = SequenceMatcher(None, old, new).get_opcodes()
        differing = [tuple(bounds) for tag, *bounds in opcodes if tag != "equal"]
        assert runs.differing_runs(old, new) == differing


def test_comparing_many_similar_lines_reads_each_a_few_times():
    class CountingLines(list):
        reads = 0

        def __getitem__(self, index):
            self.reads += 1
            return super().__getitem__(index)

    old = CountingLines(f"- item {n}\n" for n in range(2000))
    new = [line.title() if n % 2 else line for n, line in enumerate(old)]
    assert len(runs.differing_runs(old, new)) == 1000
    assert old.reads < 5 * len(old)


def test_a_comparison_that_runs_out_of_steps_is_still_right(monkeypatch):
    monkeypatch.setattr(runs, "_STEPS_PER_ITEM", 0)
    generator = random.Random(3)
    for steps in range(200):
        monkeypatch.setattr(runs, "_FREE_STEPS", steps)
        old = "".join(generator.choices("abcdefg \n", k=60))
        new = "".join(generator.choices("abcdefg \n", k=60))
        assert spliced(old, splices_between(old, new)) == new


def test_a_merge_labels_each_distinct_line_once(monkeypatch):
    calls = record_calls(monkeypatch, labels, "label_of")
    base = long_spec(50)
    merged = merge(base, base.replace("request", "reply", 1), base + "The end.\n")
    assert not merged.conflicts
    assert len(calls) == len(set(calls))
