"""Tells whether an ID may be another design's, or is spoken of and not relied on."""

import re
from functools import cache

from drafthouse_tui.agents.rules.design import DesignProse, path_from
from drafthouse_tui.agents.rules.prose import DOCUMENT_PATH
from drafthouse_tui.spec.document import File, Span

# IDs start again in each feature's folder, and features go by their numbers.
_OTHER_FEATURE = re.compile(
    r"""
    \b(?i:spec|specification|feature|epic)s?[ #-]{1,2}\d
    | (?<![\w./–—-])0\d\d(?!\d)
    | (?<![\w-])\d{3}(?:-[a-z]{2}|['’]s) | /\d{3,14}-\w
    | \b(?:PRD|BRD|SRS|RFC|ADR|NIST)\b | \b(?i:inherit)
    """,
    re.VERBOSE,
)
_NOT_RELIED_ON = re.compile(
    r"""
    \b(?:features?|e\.g|example|such[ ]as|former(?:ly)?|previous(?:ly)?|original(?:ly)?|earlier
        |removed|dropped|deleted|withdrawn|retired|renumbered|renamed|merged|folded|replace[sd]
        |supersede[sd]|obsolete|reserved|unused|skipped|proposed|future|not[ ]exist)\b
    | \b(?!(?:the|this|per|in|from|see|of|to)\b)\w++[ ]spec(?:ification)?\b(?!\.\w)
    | ~~ | ://
    """,
    re.IGNORECASE | re.VERBOSE,
)
_QUALIFIER_BEFORE = re.compile(
    r"(?:\b(?!spec\b)\w+['’]s|\b(?:its|their|old|new|add|was|no|next))[ *_(]+$", re.IGNORECASE
)
_QUALIFIER_AFTER = re.compile(
    r"[*_ (]+(?:of|from|in)\s+(?!(?:th(?:e|is)\s+)?(?:spec|tasks)\b|\S+\.\w|parallel|order)"
)
_TASK_BOX = re.compile(r"[-*+] \[[ xX]\]")
_OTHER_IDS = r"[A-Z\d ,/–-]*"
_OPENS_A_CITATION = re.compile(rf"(?:\(|\bper ){_OTHER_IDS}$")
_CLOSES_A_CITATION = re.compile(rf"{_OTHER_IDS}\)?\.?[ \t]*$", re.MULTILINE)
_LEAD = 40
# A longer one is read with its whole block, and so once for all the IDs in it.
_LONGEST_SENTENCE = 1000


class Hints:
    """Reads the text around the IDs that one document cites."""

    def __init__(self, design: DesignProse, file: File) -> None:
        self._design = design
        self._file = file
        self._prose = design.prose[file]
        self._names_a_feature = cache(self._search_for_feature)
        self._casts_doubt = cache(self._search_sentence)

    def put_in_doubt(self, citation: Span) -> bool:
        """Return whether this design may have no need to define what is cited here."""
        prose = self._prose
        start = citation.start
        section = prose.section_at(start)
        block = prose.block_at(start)
        sentence = prose.sentence_at(citation)
        if sentence.end - sentence.start > _LONGEST_SENTENCE:
            sentence = block
        if _TASK_BOX.match(prose.text, block.start):
            sentence = self._bare_citation(citation) or sentence
        stretches = [block, prose.introduction_at(start)]
        # A document's title gives the number of its own feature.
        if section.level > 1:
            stretches.append(prose.document.span(section.start, section.body_start))
        return bool(
            any(map(self._names_a_feature, stretches))
            or _QUALIFIER_BEFORE.search(prose.text[max(0, start - _LEAD) : start])
            or _QUALIFIER_AFTER.match(prose.text, citation.end)
            or self._casts_doubt(sentence)
        )

    def _bare_citation(self, citation: Span) -> Span | None:
        """Return a citation that only ends its task, whose other words say what is to be built."""
        text = self._prose.text
        opening = _OPENS_A_CITATION.search(text, max(0, citation.start - _LEAD), citation.start)
        closing = _CLOSES_A_CITATION.match(text, citation.end)
        return Span(opening.start(), closing.end()) if opening and closing else None

    def _search_for_feature(self, stretch: Span) -> bool:
        return bool(_OTHER_FEATURE.search(self._prose.source(stretch)))

    def _search_sentence(self, sentence: Span) -> bool:
        source = self._prose.source(sentence)
        if _NOT_RELIED_ON.search(source):
            return True
        return not all(map(self._is_a_document, DOCUMENT_PATH.findall(source)))

    def _is_a_document(self, path: str) -> bool:
        files = self._design.files
        return path in files or path_from(self._file, path) in files
