"""Shows a workspace of the design-review tool as a review that can be looked at."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.interop.workspace.contents import Workspace
from drafthouse_tui.interop.workspace.history import steps_of
from drafthouse_tui.interop.workspace.turns import ForeignTurn
from drafthouse_tui.interop.workspace.versions import round_commits
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import unix_newlines, well_formed

_NO_SPEC = "The spec is not on this machine. A workspace holds only a link to it.\n"
_SIGNS_OF_A_WORKSPACE = ("responses", "progress.log", "tracker.md")


class WorkspaceSource:
    """Reads a workspace's files as a `ReviewSource`. It never writes there."""

    manifest = None
    is_foreign = True
    why_read_only = "This is a workspace of another tool, so it can only be looked at."

    def __init__(self, folder: Path) -> None:
        if not any((folder / name).exists() for name in _SIGNS_OF_A_WORKSPACE):
            raise InputError(
                f"{folder} is no workspace of the design-review tool: "
                "it has no responses/ or progress.log."
            )
        self.folder = folder.resolve()
        self.steps: Sequence[Step] = ()
        self._workspace: Workspace | None = None
        self._documents_by_commit: dict[str, Document] = {}
        self.catch_up()

    @property
    def state(self) -> State:
        """Return the state of the debate after the last response."""
        return self.steps[-1].state

    @property
    def is_running(self) -> bool:
        """Return whether the tool has yet to log how the review ended."""
        return self._workspace is not None and self._workspace.ending is None

    @property
    def watch_path(self) -> Path:
        """Return the whole folder, since any new file in it may be a response."""
        return self.folder

    def catch_up(self) -> None:
        """Read the workspace again, and rebuild every step if anything has changed."""
        workspace = Workspace(self._read_responses(), _read(self.folder / "progress.log"))
        if workspace == self._workspace:
            return
        path = self._spec_path()
        turns = workspace.turns()
        answers = [turn for turn in turns if turn.role is Role.IMPLEMENTER]
        versions = self._versions_by_round(path, answers)
        # Without a commit for any answer, the first commit would hide what the answers changed.
        if versions and (len(versions) > 1 or not answers):
            first = versions[0]
        else:
            first = read_document(_read(path) or _NO_SPEC, Syntax.of(path.name))
        steps = steps_of(workspace, turns, well_formed(path.name), first, versions)
        self._documents_by_commit |= {step.commit: document for step, document in steps}
        self._workspace = workspace
        self.steps = tuple(step for step, _ in steps)

    def document_at(self, step: Step) -> Document:
        """Return the spec at a step, as far as the project's git history tells."""
        return self._documents_by_commit[step.commit]

    def spec_at(self, step: Step) -> str:
        """Return the text of the spec at a step."""
        return self.document_at(step).text

    def original_text(self) -> str:
        """Return the latest text, because that tool edits the person's file itself."""
        return self.spec_at(self.steps[-1])

    def text_in_file(self) -> None:
        """Return None, because there is no file apart from the one under review."""

    def why_files_are_stale(self) -> None:
        """Return None, because a workspace's files are all the record that it has."""

    def close(self) -> None:
        """Do nothing, because no file or process is held between two readings."""

    def _read_responses(self) -> dict[str, str]:
        responses = {}
        for path in self.folder.glob("responses/*"):
            text = _read(path)
            if text is not None:
                responses[path.name] = text
        return responses

    def _spec_path(self) -> Path:
        """Return the spec's path: where the link leads, or else what `.spec-path` names."""
        link = self.folder / "spec.md"
        named = (_read(self.folder / ".spec-path") or "").strip()
        if link.exists() or not named or "\0" in named:
            return link.resolve()
        return self.folder / named

    def _versions_by_round(self, path: Path, answers: list[ForeignTurn]) -> dict[int, Document]:
        """Return the spec after each round that git has, or nothing if it lacks round 0."""
        tracked = TrackedFile.at(path)
        if not tracked:
            return {}
        texts: dict[int, str] = {}
        for number, sha in round_commits(tracked.commits(), answers, self.folder.name).items():
            with suppress(InputError):
                texts[number] = decode_spec(tracked.content_at(sha) or b"", path.name).text
        if 0 not in texts:
            return {}
        syntax = Syntax.of(path.name)
        return {number: read_document(text, syntax) for number, text in texts.items()}


def _read(path: Path) -> str | None:
    """Return a file's text, or None if it cannot be read.

    A file that is being written may end in half a character.
    """
    with suppress(InputError):
        return unix_newlines(read_bytes(path).decode("utf-8-sig", errors="replace"))
    return None
