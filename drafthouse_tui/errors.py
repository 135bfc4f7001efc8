"""Defines the errors whose message is written for the person: the cause and the way out."""


class DraftHouseError(Exception):
    """Reports a problem that the person can mend. It is shown as it is, with no traceback."""


class InputError(DraftHouseError):
    """Reports that a request cannot be carried out as given. Nothing was changed."""


class StorageError(DraftHouseError):
    """Reports that a review could not be read or written. Its earlier commits are intact."""
