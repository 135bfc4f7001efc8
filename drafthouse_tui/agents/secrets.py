"""Keeping keys out of everything that is stored or shown. Servers, programs and files all echo them."""

import os
import re
from collections.abc import Iterable

_SECRET_NAME = re.compile(r"(API_?KEY|_KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# Anything shorter is a placeholder or an ordinary word, and replacing it would damage a reply.
_SHORTEST = 12


def _secrets(named: Iterable[str | None] = ()) -> dict[str, str]:
    """Values, and the variables that hold them."""
    values = {
        name: value.strip()
        for name, value in os.environ.items()
        if name in named or _SECRET_NAME.search(name)
    }
    return {
        value: name
        for name, value in values.items()
        if len(value) >= _SHORTEST and not value.startswith("/")
    }


def variable_within(text: str) -> str | None:
    return next((name for value, name in _secrets().items() if value in text), None)


class Redactor:
    def __init__(self, *key_variables: str | None) -> None:
        self._secrets = dict(
            sorted(_secrets(key_variables).items(), key=lambda item: -len(item[0]))
        )
        self._held = ""

    def clean(self, text: str) -> str:
        for value, name in self._secrets.items():
            text = text.replace(value, f"[{name}]")
        return text

    def feed(self, chunk: str) -> str:
        """A stream's next clean text. An end that may be the start of a key waits for the chunk after it."""
        text = self.clean(self._held + chunk)
        cut = min((_start_of_partial(text, value) for value in self._secrets), default=len(text))
        self._held = text[cut:]
        return text[:cut]

    def flush(self) -> str:
        held = self._held
        self._held = ""
        return held


def _start_of_partial(text: str, value: str) -> int:
    start = max(0, len(text) - len(value))
    while (start := text.find(value[0], start)) >= 0:
        if value.startswith(text[start:]):
            return start
        start += 1
    return len(text)
