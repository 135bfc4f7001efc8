"""Defines the errors that say why a design cannot be read from a commit."""

from drafthouse_tui.errors import InputError


class NoRepositoryError(InputError):
    """Reports that a git ref was given for a design that is in no repository."""


class UnknownReferenceError(InputError):
    """Reports that a git ref names no commit."""


class NotAtReferenceError(InputError):
    """Reports that a design does not exist in a commit, or is empty there."""
