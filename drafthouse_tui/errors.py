"""Errors whose message is written for the person: it names the cause and the way out."""


class DraftHouseError(Exception):
    """Shown as it is, with no traceback."""


class InputError(DraftHouseError):
    """The request cannot be carried out as given. Nothing was changed."""


class StorageError(DraftHouseError):
    """A review could not be read or written. Its earlier commits are intact."""
