"""Keeps keys out of all that is stored or shown. Servers, programs and files all echo them."""

import os
import re
from collections.abc import Collection, Mapping

_SECRET_NAME = re.compile(
    r"(API[-_]?KEY|[-_]KEY|TOKEN|SECRET|PASSWORD|AUTHORIZATION|BEARER_TOKEN_\w+)$", re.IGNORECASE
)
_HEADER = re.compile(r"([\w-]+):[ \t]*([^\n,]+)")
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/\s]+)@")
_SCHEME = re.compile(r"^(Bearer|Basic) +", re.IGNORECASE)
# Anything shorter is a placeholder or an ordinary word, and replacing it would damage a reply.
_SHORTEST_SECRET = 12

# The secrets that were read from files, each with its name. Any thread may add to it.
_remembered: dict[str, str] = {}


def remember_secret(name: str, value: object) -> None:
    """Have every `Redactor`, even one that exists already, remove a secret from a file."""
    _remembered.update(_secrets_among({name: value}, [name]))


def remember_secrets(values: Mapping[str, object]) -> None:
    """Do as `remember_secret` for those of these variables or headers that hold a secret."""
    _remembered.update(_secrets_among(values))


def _secrets_among(
    values: Mapping[str, object], key_variables: Collection[str | None] = ()
) -> dict[str, str]:
    """Map each secret in these values to the name that it is under. A path is no secret."""
    secrets = {}
    for name, raw_value in values.items():
        value = str(raw_value).strip()
        if name in key_variables or _SECRET_NAME.search(name):
            found = [_SCHEME.sub("", value)]
        elif name.endswith("_HEADERS"):
            found = list(_secrets_among(dict(_HEADER.findall(value))))
        else:
            found = _URL_PASSWORD.findall(value) if _is_address(name) else []
        for secret in found:
            if len(secret) >= _SHORTEST_SECRET and not secret.startswith("/"):
                secrets[secret] = name
    return secrets


def _is_address(name: str) -> bool:
    return name.upper().endswith(("_PROXY", "BASE_URL"))


def variable_within(text: str) -> str | None:
    """Return the name of a secret variable whose value is in this text, or None."""
    for value, name in _secrets_among(os.environ).items():
        if value in text:
            return name
    return None


class Redactor:
    """Replaces each secret in a text or a stream with its variable's name in brackets."""

    def __init__(self, *key_variables: str | None) -> None:
        """Treat these variables as secret, beside those whose names say that they are."""
        self._of_environment = _secrets_among(os.environ, key_variables)
        self._pending = ""

    @property
    def _secrets(self) -> dict[str, str]:
        # A backend reads its files only once its first call is under way.
        secrets = _remembered | self._of_environment
        # Longest first, since one secret may contain another.
        return {value: secrets[value] for value in sorted(secrets, key=len, reverse=True)}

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
