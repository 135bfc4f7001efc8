"""A workspace in the shape of a read-only record."""

from contextlib import suppress
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.manifest import Manifest, Setup
from drafthouse_tui.debate.vocabulary import FOREIGN_ACTOR, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Original
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.interop.workspace.history import NO_TIME, Workspace, steps_of
from drafthouse_tui.interop.workspace.versions import round_commits
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import unix_newlines, well_formed

_NO_SPEC = "The spec is not on this machine. A workspace holds only a link to it.\n"


class WorkspaceRecord(Record):
    def __init__(self, folder: Path) -> None:
        if not any(
            (folder / name).exists() for name in ("responses", "progress.log", "tracker.md")
        ):
            raise InputError(
                f"{folder} is no workspace of the design-review tool: it has no responses/ or progress.log."
            )
        original = Original(path="", sha256="", encoding="utf-8", bom=False, line_ends="lf")
        setup = Setup(reviewers=(AgentSpec(backend=FOREIGN_ACTOR, label=FOREIGN_ACTOR),))
        super().__init__(
            folder.resolve(),
            Manifest(created=NO_TIME, spec_file="spec.md", original=original, setup=setup),
            None,
        )
        self._workspace: Workspace | None = None
        self._documents: dict[str, Document] = {}
        self.catch_up()

    @property
    def is_running(self) -> bool:
        return self._workspace is not None and self._workspace.ending is None

    @property
    def why_read_only(self) -> str:
        return "This is a workspace of another tool, so it can only be looked at."

    @property
    def watch_path(self) -> Path:
        return self.folder

    def catch_up(self) -> None:
        responses = {
            path.name: text
            for path in self.folder.glob("responses/*")
            if (text := _read(path)) is not None
        }
        workspace = Workspace(responses, _read(self.folder / "progress.log"))
        if workspace == self._workspace:
            return
        path = self._spec_path()
        turns = workspace.turns()
        texts: dict[int, str] = {}
        if tracked := TrackedFile.at(path):
            answers = [turn for turn in turns if turn.role is Role.IMPLEMENTER]
            for number, sha in round_commits(tracked.commits(), answers, self.folder.name).items():
                with suppress(InputError):
                    texts[number] = decode_spec(tracked.content_at(sha) or b"", path.name).text
        documents = {
            number: read_document(text, Syntax.of(path.name))
            for number, text in texts.items()
            if 0 in texts
        }
        first = (
            documents.get(0)
            if len(documents) > 1 or not any(turn.role is Role.IMPLEMENTER for turn in turns)
            else None
        )
        live = read_document(_read(path) or _NO_SPEC, Syntax.of(path.name))
        steps = steps_of(workspace, turns, well_formed(path.name), first or live, documents)
        self._documents |= {step.commit: document for step, document in steps}
        self._workspace = workspace
        self.steps = tuple(step for step, _ in steps)

    def _spec_path(self) -> Path:
        link = self.folder / "spec.md"
        named = (_read(self.folder / ".spec-path") or "").strip()
        return (
            link.resolve() if link.exists() or not named or "\0" in named else self.folder / named
        )

    def document_at(self, step: Step) -> Document:
        return self._documents[step.commit]

    def spec_at(self, step: Step) -> str:
        return self.document_at(step).text

    def original_text(self, step: Step | None = None) -> str:
        """That tool edits the person's file itself."""
        return self.spec_at(self.steps[-1])

    def fork(self, step: Step) -> Record:
        raise InputError(self.why_read_only)


def _read(path: Path) -> str | None:
    """A file that is being written may end in half a character."""
    with suppress(InputError):
        return unix_newlines(read_bytes(path).decode("utf-8-sig", errors="replace"))
    return None
