"""What must hold for any input. `run.py` fuzzes these, and the tests replay what it has found."""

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
from drafthouse_tui.text import unix_newlines
from drafthouse_tui.views.markdown import render_summary


def replies(text: str) -> None:
    repr(read_reply(text)).encode()
    preview_json_reply(text)
    read_choice(text, ["agree", "decline"])
    whole = Scanner()
    cut = Scanner()
    half = len(text) // 2
    assert whole.feed(text) == cut.feed(text[:half]) + cut.feed(text[half:])


def sections(text: str) -> None:
    location, _, text = text.replace("\r", "\n").replace("\0", "").partition("\n")
    for syntax in Syntax:
        document = Document(text, syntax)
        assert all(
            0 <= block.start <= block.end <= len(document.lines)
            for block in document.blocks
            if text
        )
        locate(document, location)
        for section in document.sections[:20]:
            assert (
                section.start
                <= section.body_start
                <= section.own_end
                <= section.end
                <= len(document.lines)
            )
            assert (
                check_evidence(document, document, name_of(document, section))
                is not EvidenceVerdict.CHANGED
            )


def workspace(text: str) -> None:
    """The files of a workspace, with a form feed between them. An empty one is missing, and line ends are LF, as
    they are once a file is read."""
    names = ["log", "before", "after"]
    names += [
        f"{turn}.{kind}"
        for turn in ("reviewer-1", "implementor-1", "reviewer-2")
        for kind in ("md", "jsonl")
    ]
    files = {
        name: part
        for name, part in zip(names, unix_newlines(text).split("\f"), strict=False)
        if part
    }
    found = Workspace(files, files.get("log"))
    first = Document(files.get("before", "Text.\n"), Syntax.MARKDOWN)
    after = {1: Document(files["after"], Syntax.MARKDOWN)} if "after" in files else {}
    for step, _ in steps_of(found, found.turns(), "spec.md", first, after):
        render_summary(step.state).encode()
        for point in step.state.points.values():
            assert (
                point.status != "resolved" or point.last_fix.proven or point.last_fix.is_unchecked
            )


WORKSPACE_SEED = "\f".join(
    [
        "[10:00:00] Reviewer done ($1.50)\n[10:00:01] REVIEW DONE\n",
        "# T\n\n## 1 A\n\nOld.\n",
        "# T\n\n## 1 A\n\nNew.\n",
        "### R1-01: Title\nLOCATION: §1\nPRIORITY: HIGH\n\nBody.\n\nSIGNAL: CONTINUE\n",
        '{"event": "issue_raised", "id": "R1-01", "title": "T", "body": "B", "location": "§1", "depends": []}\n',
        "### R1-01: FIXED\nEVIDENCE: §1 | commit:abc123\n\nDone.\nSIGNAL: DECISION_NEEDED: Which?\n",
        '{"event": "issue_fixed", "id": "R1-01", "evidence": [{"location": "§1", "commit": "abc123"}]}\n',
        "- R1-01: not resolved\n",
        '{"event": "confirmation", "id": "R1-01", "verdict": "resolved"}\n'
        '{"event": "round_signal", "signal": "APPROVED"}',
    ]
)
