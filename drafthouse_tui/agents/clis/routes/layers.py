"""Models the places that a CLI takes its variables from, one over another."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.agents.clis.routes.files import shown
from drafthouse_tui.agents.clis.routes.route import Json, is_same_address, require_url
from drafthouse_tui.agents.keys import checked_key
from drafthouse_tui.agents.secrets import remember_secrets


@dataclass(frozen=True)
class Layer:
    """Holds what one file sets, or what the shell does."""

    file: Path | None
    variables: Mapping[str, str] = field(repr=False)
    settings: Json = field(default_factory=dict, repr=False)
    """Whatever else the file sets."""
    is_fixed: bool = False
    """Whether the CLI puts it over all that DraftHouse can give it."""

    def sets(self, name: str) -> bool:
        """Return whether it has a variable or a setting of this name, even an empty one."""
        return name in self.variables or name in self.settings

    def get(self, name: str) -> str:
        """Return the text of a variable or a setting, or "" if it has none."""
        return str(self.variables.get(name) or self.settings.get(name) or "").strip()

    def key(self, name: str) -> str:
        """Return the key in a variable, or "". A garbled one raises `InputError`."""
        return checked_key(self.get(name), self.naming(name))

    def naming(self, name: str) -> str:
        """Name one of its variables so that the person can find it."""
        return f"{name} in {shown(self.file)}" if self.file else name


def shell() -> Layer:
    """Return the layer of DraftHouse's own environment."""
    return Layer(None, dict(os.environ))


@dataclass(frozen=True)
class Layers:
    """Holds all the layers of one CLI. Each overrides those that come after it."""

    strongest_first: Sequence[Layer]

    def source(self, name: str) -> Layer | None:
        """Return the layer whose value for this name counts, if any has one."""
        return next((layer for layer in self.strongest_first if layer.sets(name)), None)

    def get(self, name: str) -> str:
        """Return the value that counts for this name, or "" if there is none."""
        source = self.source(name)
        return source.get(name) if source else ""

    def naming(self, name: str) -> str:
        """Name a variable so that the person can find the value that counts."""
        source = self.source(name)
        return source.naming(name) if source else name

    def url(self, name: str) -> str:
        """Return the address in a variable, or "". One that is no URL raises `InputError`."""
        url = self.get(name)
        if url:
            require_url(url, self.naming(name))
        return url

    def holder(self, keys: Sequence[str], url_variable: str, url: str) -> Layer | None:
        """Return the layer that has one of these keys for the server at `url`, if any does.

        The layer that names the address is tried before the rest. One that names another address
        has its key for that one, and is passed over.
        """
        fixed = [layer for layer in self.strongest_first if layer.is_fixed]
        with_address = [layer for layer in self.strongest_first if layer.get(url_variable)]
        for layer in (*fixed, *with_address, *self.strongest_first):
            its_url = layer.get(url_variable) or url
            # A stronger layer can empty a variable, to say that it is not to be used.
            has_key = any(layer.get(name) and self.get(name) for name in keys)
            if has_key and is_same_address(its_url, url):
                return layer
        return None


def remembered(layers: Layers) -> Layers:
    """Have the secrets in their files kept out of all that is stored or shown, and return them."""
    for layer in layers.strongest_first:
        if layer.file:
            remember_secrets(layer.variables)
    return layers
