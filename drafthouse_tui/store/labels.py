"""Names a review's design for people, from what the review knows of where it came from."""

from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.views.terms import spec_label


def spec_label_of(source: ReviewSource) -> str:
    """Return the name of a review's spec as people see it, such as "1393-openapi/README.md"."""
    name = source.state.settings.spec_name
    if source.manifest is None:
        return name
    original = source.manifest.original
    return spec_label(name, original.path, original.reference)
