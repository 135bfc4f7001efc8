"""Names a review's spec for people, from what the review knows of where the spec came from."""

from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.views.terms import spec_label


def spec_label_of(source: ReviewSource) -> str:
    """Return the name of a review's spec as people see it, such as "1393-openapi/README.md"."""
    path = source.manifest.original.path if source.manifest else ""
    return spec_label(source.state.settings.spec_name, path)
