"""Reads the IDs of points, however loosely an agent or a person wrote them."""

import re

POINT_ID = r"R(\d{1,4})[-‐‑–—](\d{1,5})(?:\.\d+)?"
"""Such as R1-02, with any kind of dash. Its groups are the round and the number."""

_POINT_ID = re.compile(rf"\b{POINT_ID}\b", re.IGNORECASE)


def point_ids(text: str) -> list[str]:
    """Return every point ID in the text, in its standard spelling: "r1–2" gives "R1-02"."""
    return [
        f"R{int(round_number)}-{int(number):02d}"
        for round_number, number in _POINT_ID.findall(text)
    ]
