"""Words what a new review takes over, and from where, and what it passes by."""

from collections.abc import Sequence

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import is_on_unchanged_text
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.files.original import Design
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.likeness import Kinship
from drafthouse_tui.store.designs import History
from drafthouse_tui.store.places import place_of_origin
from drafthouse_tui.store.projects import real_place
from drafthouse_tui.text import count, one_line

_MOST_NAMED = 5
_LONGEST_TITLE = 80


def note_on_reviews(design: Design, history: History, rulings: int, settled: int) -> str:
    """Return what comes from earlier reviews, with the other paths at which those were made."""
    here = real_place(design.original)
    of_documents = [review for reviews in history.of_documents.values() for review in reviews]
    others = [review for review in (*history.reviews, *of_documents) if review.place != here]
    places = list(dict.fromkeys(place_of_origin(review.manifest.original) for review in others))
    elsewhere = f" It was reviewed as {_some(places)}." if places else ""
    kind = "design" if design.original.is_folder else "file"
    return (
        f"From earlier reviews of this {kind}: {count(rulings, 'ruling')} and "
        f"{count(settled, 'settled decision')}.{elsewhere} --fresh leaves them out."
    )


def notes_on_passed_over(history: History) -> list[str]:
    """Return why the other reviews of the design's path pass nothing on, if there are any."""
    names: dict[Kinship, list[str]] = {Kinship.DIFFERENT: [], Kinship.DOUBTFUL: []}
    for review, kinship in reversed(history.passed_over.items()):
        names[min(kinship, Kinship.DOUBTFUL)].append(review.folder.name)
    notes = []
    if different := names[Kinship.DIFFERENT]:
        notes.append(
            f"This path held a different design in {count(len(different), 'earlier review')} "
            f"({_some(different)}), so no rulings are taken from there."
        )
    if doubtful := names[Kinship.DOUBTFUL]:
        notes.append(
            f"This path may have held a different design in "
            f"{count(len(doubtful), 'earlier review')} ({_some(doubtful)}), so no rulings are "
            f"taken from there. If this is a new draft of it: drafthouse recheck {doubtful[0]}"
        )
    return notes


def note_on_file(
    held: Sequence[ev.Precedent], standing: Sequence[ev.Precedent], document: Document
) -> str:
    """Return how many rulings a file holds, and which points they would close."""
    used = [ruling for ruling in held if ruling in standing]
    closing = [ruling for ruling in used if ruling.decision is not Decision.FIX]
    titles = [
        f'"{one_line(ruling.title, _LONGEST_TITLE)}"'
        for ruling in closing
        if is_on_unchanged_text(ruling, document)
    ]
    sentences = [f"The file {one_line(held[0].file)} holds {count(len(held), 'ruling')}."]
    if len(used) < len(held):
        sentences.append(f"Your own or another ruling stands in place of {len(held) - len(used)}.")
    if titles:
        sentences.append(f"It would close {count(len(titles), 'point')}: {_some(titles)}.")
    else:
        sentences.append("It would close no point in this text.")
    if closing:
        sentences.append("The agents are told not to raise what it dismisses or defers.")
    return " ".join([*sentences, "--fresh leaves it out."])


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return one_line(", ".join(names[:_MOST_NAMED])) + more
