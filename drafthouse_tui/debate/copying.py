"""Provides a quick `replace` for the state and its points, which the fold copies for every event.

`dataclasses.replace` sets each field again through `__init__`. With some thirty fields, that is a
quarter of the time that it takes to open a long review. This one copies the fields all at once, so
it is only for dataclasses with no `__post_init__`. mypy is shown the standard function, because
that is the one whose field names and types it checks.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace
else:

    def replace(original, /, **changes):
        """Return a copy of a frozen dataclass, with these fields changed."""
        values = vars(original) | changes
        names = original.__dataclass_fields__
        if len(values) > len(names):
            # The rest are cached properties, which the changes may have made untrue.
            values = {name: values[name] for name in names}
        copy = object.__new__(type(original))
        vars(copy).update(values)
        return copy
