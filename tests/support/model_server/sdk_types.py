"""Checks a request's body against the types in which a vendor's SDK describes its API."""

import collections.abc
import types
import typing
from functools import cache

import typing_extensions

_UNIONS = (typing.Union, types.UnionType)
_LISTS = (list, collections.abc.Iterable, collections.abc.Sequence)
_WRAPPERS = (typing.Annotated, typing.Required, typing.NotRequired)


def mismatch(value, kind, path="body"):
    """Return where a JSON value is not of an SDK's type, or None if it is.

    Unlike pydantic, this looks inside iterables, and refuses a key that the type lacks.
    """
    origin = typing.get_origin(kind)
    arguments = typing.get_args(kind)
    if isinstance(kind, typing_extensions.TypeAliasType):
        return mismatch(value, kind.__value__, path)
    if origin in _WRAPPERS:
        return mismatch(value, arguments[0], path)
    if origin in _UNIONS:
        problems = [mismatch(value, option, path) for option in arguments]
        return max(problems, key=len) if all(problems) else None
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        return _mismatch_in_fields(value, kind, path)
    if origin in _LISTS and isinstance(value, list):
        problems = (mismatch(item, arguments[0], f"{path}.{at}") for at, item in enumerate(value))
        return next(filter(None, problems), None)
    return None if _is_plainly(value, kind) else f"{path}: invalid value"


def _is_plainly(value, kind):
    origin = typing.get_origin(kind)
    if origin in (typing.Literal, typing_extensions.Literal):
        return value in typing.get_args(kind)
    if kind in (object, typing.Any):
        return True
    if kind is float:
        return isinstance(value, int | float)
    if origin is dict or kind in (str, int, bool, types.NoneType):
        return isinstance(value, origin or kind)
    return False


def _mismatch_in_fields(value, kind, path):
    fields = _fields_of(kind)
    for name, field in fields.items():
        if typing.get_origin(field) is typing.Required and name not in value:
            return f"{path}.{name}: missing"
    for name, item in value.items():
        if name not in fields:
            return f"{path}.{name}: extra inputs are not permitted"
        if problem := mismatch(item, fields[name], f"{path}.{name}"):
            return problem
    return None


@cache
def _fields_of(kind):
    return typing_extensions.get_type_hints(kind, include_extras=True)
