"""Describes spec-kit's families of IDs, and finds the documents that define each."""

import re
from dataclasses import dataclass

from drafthouse_tui.agents.rules.design import DesignProse, base_name
from drafthouse_tui.spec.document import File

_NUMBER = r"(?P<number>\d{1,4})"
_BULLET = r"(?:[-*+][ \t]+)"


@dataclass(frozen=True)
class Family:
    """Describes the IDs of one kind, such as FR-001 and FR-002."""

    prefix: str
    """A pattern for what stands before the number where one is cited."""
    definition: re.Pattern[str]
    """Matches a line that defines one, with the groups `id` and `number`."""
    usual_file: str
    has_look_alikes: bool = False
    """Other things have such names, as the T4 card and the SC-28 security control do."""


def _bold_family(letters: str, *, has_look_alikes: bool = False) -> Family:
    """Return a family that is defined as in "- **FR-001**: text", or by a heading."""
    prefix = rf"{letters}-(?:[A-Z]{{1,10}}-?)?"
    definition = re.compile(
        rf"^(?:{_BULLET}?\*\*|#{{2,6}}[ ])(?P<id>{prefix}{_NUMBER}[a-z]?)(?:\*\*)?[:：]",
        re.MULTILINE,
    )
    return Family(prefix, definition, "spec.md", has_look_alikes)


_TASK = re.compile(
    rf"^{_BULLET}\[[ xX]\][ \t]+(?:\*\*)?(?P<id>T{_NUMBER}[a-z]?)(?:\*\*)?:?[ \t]", re.MULTILINE
)
_STORY = re.compile(
    rf"^#{{2,6}}[ ](?P<id>User Story {_NUMBER}[a-z]?)(?=[ ]?[-–—:][ ]|[ \t]*$)", re.MULTILINE
)

STORIES = Family("US", _STORY, "spec.md")
FAMILIES = (
    _bold_family("FR"),
    _bold_family("NFR"),
    _bold_family("SC", has_look_alikes=True),
    Family("T", _TASK, "tasks.md", has_look_alikes=True),
    STORIES,
)


def defining_files(design: DesignProse, family: Family) -> dict[File, list[re.Match[str]]]:
    """Return the documents that are sure to define a family's IDs, with their definitions.

    The form alone proves nothing, since plans and status reports restate IDs in just that form.
    """
    found = {
        file: definitions
        for file, prose in design.prose.items()
        if (definitions := list(family.definition.finditer(prose.text)))
    }
    usual = [file for file in design.prose if base_name(file.name) == family.usual_file]
    if any(file in found for file in usual):
        return {file: found[file] for file in usual if file in found}
    if not found or _may_be_defined_in_usual_file(design, family, usual):
        return {}
    fullest = max(found, key=lambda file: len({match["id"] for match in found[file]}))
    starts_at_one = int(found[fullest][0]["number"]) == 1
    return {fullest: found[fullest]} if starts_at_one else {}


def _may_be_defined_in_usual_file(design: DesignProse, family: Family, usual: list[File]) -> bool:
    """Return whether that file was left out of the review, or has the IDs in a form of its own."""
    if usual:
        return any(re.search(rf"\b{family.prefix}\d", file.document.text) for file in usual)
    names_in_folder = map(base_name, design.files_in_folder or ())
    return family.usual_file in names_in_folder or family.usual_file in design.document.text
