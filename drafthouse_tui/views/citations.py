"""Puts citations of the code into words. None of them says that a claim was found to be true."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.citations import Citation, CitationVerdict
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.views.facts import Fact, FactKind

WHY_NOT_FOUND = {
    CitationVerdict.NO_FILE: "no such file was shared",
    CitationVerdict.NO_LINE: "the file has no such line",
    CitationVerdict.AMBIGUOUS: "several files have that name",
}


class Cited(NamedTuple):
    """Holds a citation, and the entry that made it."""

    entry: Entry
    citation: Citation


def cited_in(entries: Iterable[Entry]) -> list[Cited]:
    """Return all that these entries cite, in order."""
    cited = []
    for entry in entries:
        if isinstance(entry.event, ev.CitingEvent):
            cited += [Cited(entry, citation) for citation in entry.event.citations]
    return cited


def cited_under(subject: str, state: State) -> list[Cited]:
    """Return each place cited under a question, or a point and the questions about it, once."""
    owner = state.points.get(subject) or state.questions.get(subject)
    entries = list(owner.thread) if owner else []
    for question in state.conversation_on(subject):
        entries += question.thread
    first_uses: dict[Citation, Cited] = {}
    for cited in cited_in(entries):
        first_uses.setdefault(cited.citation, cited)
    return list(first_uses.values())


def citation_facts(citations: Sequence[Citation]) -> tuple[Fact, ...]:
    """Return one fact for those that were found, and one for each that was not."""
    facts = []
    if found := [each.place for each in citations if each.is_found]:
        facts.append(Fact(FactKind.CITED_CODE, ", ".join(found)))
    for citation in citations:
        if not citation.is_found:
            facts.append(Fact(FactKind.CITATION_NOT_FOUND, failure_words(citation)))
    return tuple(facts)


def failure_words(citation: Citation) -> str:
    """Return the place of a citation that was not found, and why it was not."""
    return f"{citation.place} ({WHY_NOT_FOUND[citation.verdict]})"
