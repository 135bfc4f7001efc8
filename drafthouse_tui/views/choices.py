"""Puts into words what fixes decided or assumed on the author's behalf."""

from collections.abc import Collection

from drafthouse_tui.debate.state import AuthorChoice, Point

CHOICES_HEADING = "Choices made for you"


def choice_words(choice: AuthorChoice) -> str:
    """Return a choice as a sentence, such as "Decides (confirmed): Tokens last a day."."""
    label = "Assumes" if choice.is_assumption else "Decides"
    qualifiers = []
    if choice.of_earlier_fix:
        qualifiers.append("in an earlier fix")
    if choice.confirmed:
        qualifiers.append("confirmed")
    if qualifiers:
        label += f" ({', '.join(qualifiers)})"
    return f"{label}: {choice.text}"


def choice_lines(points: Collection[Point]) -> list[str]:
    """Return a line for each choice of these points: unconfirmed, confirmed, then overruled."""
    unconfirmed: list[str] = []
    confirmed: list[str] = []
    overruled: list[str] = []
    for point in points:
        for choice in point.choices:
            lines = confirmed if choice.confirmed else unconfirmed
            lines.append(f"{point.id} {choice_words(choice)}")
        if point.overruled:
            overruled += [f"{point.id} {words}" for words in overruled_words(point)]
    return unconfirmed + confirmed + overruled


def overruled_words(point: Point) -> list[str]:
    """Return a sentence for each choice that a ruling overruled, and no later fix made again.

    They are still worth naming, because a ruling takes no words out of the spec.
    """
    standing = {choice.text for choice in point.choices}
    texts = dict.fromkeys(choice.text for choice in point.overruled if choice.text not in standing)
    return [f"Overruled by your ruling, and may still be in the text: {text}" for text in texts]
