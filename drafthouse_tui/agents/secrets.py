"""Keeps keys out of all that is stored or shown. Servers, programs and files all echo them."""

import os
import re
from collections.abc import Collection

_SECRET_NAME = re.compile(r"(API_?KEY|_KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# Anything shorter is a placeholder or an ordinary word, and replacing it would damage a reply.
_SHORTEST_SECRET = 12


def _secrets(key_variables: Collection[str | None] = ()) -> dict[str, str]:
    """Map each secret in the environment to the name of its variable. A path is no secret."""
    secrets = {}
    for name, raw_value in os.environ.items():
        if name not in key_variables and not _SECRET_NAME.search(name):
            continue
        value = raw_value.strip()
        if len(value) >= _SHORTEST_SECRET and not value.startswith("/"):
            secrets[value] = name
    return secrets


def variable_within(text: str) -> str | None:
    """Return the name of a secret variable whose value is in this text, or None."""
    for value, name in _secrets().items():
        if value in text:
            return name
    return None


class Redactor:
    """Replaces each secret in a text or a stream with its variable's name in brackets."""

    def __init__(self, *key_variables: str | None) -> None:
        """Treat these variables as secret, beside those whose names say that they are."""
        secrets = _secrets(key_variables)
        # Longest first, since one secret may contain another.
        self._secrets = {value: secrets[value] for value in sorted(secrets, key=len, reverse=True)}
        self._pending = ""

    def clean(self, text: str) -> str:
        """Return a whole text without its secrets."""
        for value, name in self._secrets.items():
            text = text.replace(value, f"[{name}]")
        return text

    def feed(self, chunk: str) -> str:
        """Return a stream's next clean text. An end that may start a key waits for more."""
        text = self.clean(self._pending + chunk)
        cut = min((_start_of_partial(text, value) for value in self._secrets), default=len(text))
        self._pending = text[cut:]
        return text[:cut]

    def flush(self) -> str:
        """End the stream, and return the text that was still waiting."""
        pending = self._pending
        self._pending = ""
        return pending


def _start_of_partial(text: str, secret: str) -> int:
    """Return where the text's end begins to spell the secret, or else the text's length."""
    start = text.find(secret[0], max(0, len(text) - len(secret)))
    while start >= 0:
        if secret.startswith(text[start:]):
            return start
        start = text.find(secret[0], start + 1)
    return len(text)
