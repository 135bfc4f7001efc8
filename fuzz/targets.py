"""States what must hold for any input. `run.py` fuzzes these, and the tests replay its finds."""

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.turns import ALL_CHECKS
from drafthouse_tui.interop.export.spec_html import spec_html
from drafthouse_tui.interop.workspace.contents import Workspace
from drafthouse_tui.interop.workspace.history import steps_of
from drafthouse_tui.protocol.choices import read_choice
from drafthouse_tui.protocol.json_form import preview_json_reply
from drafthouse_tui.protocol.parsing.scanner import Scanner
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.evidence import EvidenceVerdict, check_evidence
from drafthouse_tui.spec.locations import locate, name_of
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.reading.nodes import every_node
from drafthouse_tui.text import unix_newlines
from drafthouse_tui.tui.render.spec_pieces import SpecPieces, Viewing
from drafthouse_tui.tui.themes import Palette, load_theme
from drafthouse_tui.views.markdown import render_summary

_PALETTE = Palette(load_theme("dark"))
_PANE_WIDTH = 30
_WORKSPACE_FILES = (
    "log",
    "before",
    "after",
    "reviewer-1.md",
    "reviewer-1.jsonl",
    "implementor-1.md",
    "implementor-1.jsonl",
    "reviewer-2.md",
    "reviewer-2.jsonl",
)


def replies(text: str) -> None:
    """Check that any text can be read as a reply, and is scanned alike whole or in two halves."""
    # Encoding raises on a lone surrogate, which could not be stored.
    repr(read_reply(text)).encode()
    preview_json_reply(text)
    read_choice(text, ["agree", "decline"])
    whole = Scanner()
    cut = Scanner()
    half = len(text) // 2
    assert whole.feed(text) == cut.feed(text[:half]) + cut.feed(text[half:])


def sections(text: str) -> None:
    """Check that any document has sound sections, none of which differs from itself.

    The first line of the text is a location to look up, and the rest is the document.
    """
    location, _, text = text.replace("\r", "\n").replace("\0", "").partition("\n")
    for syntax in Syntax:
        document = Document(text, syntax)
        if text:
            assert all(
                0 <= block.start <= block.end <= len(document.lines) for block in document.blocks
            )
        locate(document, location)
        for section in document.sections[:20]:
            assert section.start <= section.body_start <= section.own_end <= section.end
            assert section.end <= len(document.lines)
            verdict = check_evidence(document, document, name_of(document, section))
            assert verdict is not EvidenceVerdict.CHANGED


def reading(text: str) -> None:
    """Check that any document is read in every syntax, with no word dropped or out of place.

    The first line of the text is a quote to look for, and the rest is the document.
    """
    quote, _, text = text.replace("\r", "\n").replace("\0", "").partition("\n")
    for syntax in (Syntax.MARKDOWN, Syntax.MDX, Syntax.RST, Syntax.ASCIIDOC, Syntax.PLAIN):
        document = Document(text, syntax)
        unread = list(text)
        for block in document.blocks:
            offset = document.span(block.start, block.end).start
            found = document.reading_of(block)
            runs = [run for node in every_node(found.nodes) for run in node.words]
            for start, end in [*found.unseen, *((run.start, run.end) for run in runs)]:
                assert 0 <= start <= end <= len(text) - offset
                unread[offset + start : offset + end] = " " * (end - start)
        assert document.is_joined or not any(map(str.isalnum, unread))
        if span := find_quote(document, quote):
            assert 0 <= span.start < span.end <= len(text)
        pages = SpecPieces(document, [span] if span else [], viewing=Viewing())
        for index in range(len(pages)):
            pages[index].render(_PANE_WIDTH, _PALETTE)
        spec_html(document)
        design = DesignProse(document)
        assert all(len(each.text) == len(each.document.text) for each in design.prose.values())
        for check in ALL_CHECKS:
            check.findings_in(design)


def workspace(text: str) -> None:
    """Check that any workspace can be read, and that it resolves no point without a fix.

    The text is the workspace's files, with a form feed between them. An empty one is missing,
    and line ends are LF, as they are once a file is read.
    """
    parts = unix_newlines(text).split("\f")
    files = {name: part for name, part in zip(_WORKSPACE_FILES, parts, strict=False) if part}
    found = Workspace(files, files.get("log"))
    first = Document(files.get("before", "Text.\n"), Syntax.MARKDOWN)
    after = {1: Document(files["after"], Syntax.MARKDOWN)} if "after" in files else {}
    for step, _ in steps_of(found, found.turns(), "spec.md", first, after):
        render_summary(step.state).encode()
        for point in step.state.points.values():
            if point.status == "resolved":
                assert point.last_fix.proven or point.last_fix.is_unchecked


WORKSPACE_SEED = "\f".join(
    [
        "[10:00:00] Reviewer done ($1.50)\n[10:00:01] REVIEW DONE\n",
        "# T\n\n## 1 A\n\nOld.\n",
        "# T\n\n## 1 A\n\nNew.\n",
        "### R1-01: Title\nLOCATION: §1\nPRIORITY: HIGH\n\nBody.\n\nSIGNAL: CONTINUE\n",
        '{"event": "issue_raised", "id": "R1-01", "title": "T", "body": "B", '
        '"location": "§1", "depends": []}\n',
        "### R1-01: FIXED\nEVIDENCE: §1 | commit:abc123\n\nDone.\n"
        "SIGNAL: DECISION_NEEDED: Which?\n",
        '{"event": "issue_fixed", "id": "R1-01", '
        '"evidence": [{"location": "§1", "commit": "abc123"}]}\n',
        "- R1-01: not resolved\n",
        '{"event": "confirmation", "id": "R1-01", "verdict": "resolved"}\n'
        '{"event": "round_signal", "signal": "APPROVED"}',
    ]
)
