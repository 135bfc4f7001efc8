"""Checks that the links from a Markdown document to the design's other files lead somewhere."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from drafthouse_tui.agents.rules.anchors import LINK_LABEL, Anchors
from drafthouse_tui.agents.rules.design import DesignProse, path_from
from drafthouse_tui.agents.rules.findings import Change, DesignCheck, Finding
from drafthouse_tui.agents.rules.prose import Prose, span_of
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import File
from drafthouse_tui.text import one_line

# Only a plain relative path. One with a scheme, a query or a template's marks is a site's business.
_TARGET = r"(?P<path>[\w.%][\w.%/+@,-]{0,500}+)(?:#(?P<anchor>[\w.%-]{1,500}+))?"
_TITLE = r"""(?:[ ]+(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'))?"""
_INLINE_LINK = re.compile(rf"(?<![^\W_]|[\\\]!])!?{LINK_LABEL}\(<?{_TARGET}>?{_TITLE}\)")
_DEFINITION = re.compile(
    rf"^ {{0,3}}\[[^\]\n^]{{1,999}}+\]:[ \t]*<?{_TARGET}>?{_TITLE}[ \t]*$", re.MULTILINE
)
# A site may serve "design.md" as "design.html" or "design".
_SUFFIX_OF_A_FILE = re.compile(r"\.(?!html?$)[a-z][a-z\d]{0,9}", re.IGNORECASE)


class _Targets:
    """Knows what a link in the design can lead to."""

    def __init__(self, design: DesignProse) -> None:
        self._design = design
        self._anchors_of = cache(Anchors)

    def anchors(self, path: str) -> Anchors | None:
        """Return the anchors of the document at this path, if it is one and is Markdown."""
        file = self._design.files.get(path)
        if file is None or not file.document.read_as.is_markdown:
            return None
        if self._design.prose[file].includes_other_text:
            return None
        return self._anchors_of(file.document)

    def is_missing(self, path: str) -> bool:
        """Return whether there is surely no file at this path from the design's root."""
        wanted = PurePosixPath(_comparable(path))
        if self._design.files_in_folder is None or ".." in wanted.parts:
            return False
        if not _SUFFIX_OF_A_FILE.fullmatch(wanted.suffix) or str(wanted) in self._existing:
            return False
        return self._with_nothing_listed.isdisjoint(map(str, wanted.parents))

    @cached_property
    def _existing(self) -> set[str]:
        return set(map(_comparable, [*(self._design.files_in_folder or ()), *self._design.files]))

    @cached_property
    def _with_nothing_listed(self) -> set[str]:
        """Return the paths that may be symbolic links or submodules, whose contents are unknown."""
        return self._existing - set(map(posixpath.dirname, self._existing))


def _comparable(path: str) -> str:
    """Return a path without the differences that some file systems overlook."""
    return unicodedata.normalize("NFC", path).casefold()


def _dead_file_links(design: DesignProse) -> Iterator[Finding]:
    if not design.document.is_joined:
        return
    targets = _Targets(design)
    for file, prose in design.prose.items():
        if not prose.is_markdown:
            continue
        for pattern in (_INLINE_LINK, _DEFINITION):
            for link in pattern.finditer(prose.markup):
                if finding := _judge(link, file, prose, targets):
                    yield finding.moved(file.offset)


def _judge(link: re.Match[str], file: File, prose: Prose, targets: _Targets) -> Finding | None:
    """Return what is wrong with a link, if it is surely dead."""
    path = path_from(file, unquote(link["path"]))
    anchor = link["anchor"]
    repointed = None
    if targets.is_missing(path):
        problem = f"there is no file {one_line(path)}"
    elif anchor and (anchors := targets.anchors(path)) and anchors.is_dead(anchor):
        problem = f"no heading of {path} has the anchor #{anchor}"
        if nearest := anchors.nearest(anchor):
            problem += f" (the nearest is #{nearest})"
            repointed = Change(span_of(link, "anchor"), nearest)
    else:
        return None
    span = span_of(link)
    unlinked = None
    if link.re is _INLINE_LINK:
        unlinked = Change(span, prose.source(span_of(link, "label")))
    return Finding(span, problem, remedies=(repointed, unlinked), slot=span)


DEAD_FILE_LINKS = DesignCheck(
    title="Dead link to another file",
    priority=Priority.MEDIUM,
    harm="A reader who follows it finds nothing, or has to search the file for what was meant.",
    find=_dead_file_links,
    question="Where was it meant to lead?",
    options=("Point the link at the nearest heading", "Remove the link and keep its words"),
)
