"""Exports a review as one web page that needs nothing else: no script, font or request."""

from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.interop.export.outline import (
    byline,
    closing_lists,
    groups,
    provenance,
    remarks,
    signed_result,
)
from drafthouse_tui.interop.export.spec_html import SPEC_STYLE, spec_html, text_html
from drafthouse_tui.spec.diff import Hunk, hunks_of
from drafthouse_tui.spec.document import File
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.spec.splices import Splice, splices_between
from drafthouse_tui.store.labels import spec_label_of
from drafthouse_tui.store.source import ReviewSource
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import GLYPHS, status_word

_STYLE = """
:root { color-scheme: light dark; --muted: #5f6673; --line: #d5d3cc; --good: #1d7035; --bad: #b5262f; --warn: #9a5700; }
@media (prefers-color-scheme: dark) {
  :root { --muted: #9aa3b2; --line: #3c4454; --good: #86cf92; --bad: #f2868a; --warn: #f0b55e; }
}
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
p, h3, td, div, li, pre { overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; } h3 { margin: 0; } a { color: inherit; } p, ul { margin: .4rem 0; }
table { border-collapse: collapse; width: 100%; margin-top: 1rem; }
td { border-top: 1px solid var(--line); padding: .3rem .8rem .3rem 0; vertical-align: top; }
td:not(:last-child) { white-space: nowrap; } td:last-child { width: 100%; }
article { border: 1px solid var(--line); border-radius: .5rem; padding: 1rem; margin: 1rem 0; }
section { border-left: 3px solid var(--line); padding-left: .8rem; margin-top: .9rem; }
pre { font-size: 14px; background: #8881; padding: .6rem; border-radius: .3rem; margin: .4rem 0; }
pre, .said { white-space: pre-wrap; } .muted { color: var(--muted); } summary { cursor: pointer; margin-top: 2rem; }
ins { color: var(--good); background: #2a52; } del { color: var(--bad); background: #e332; }
.clean, .resolved, .accepted { color: var(--good); } .unresolved, .contested { color: var(--bad); }
.needs_human, .incomplete, .flagged { color: var(--warn); }
"""  # noqa: E501 (These lines go into the page as they are.)
_HEAD = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width">\n'
    '<meta http-equiv="Content-Security-Policy" '
    """content="default-src 'none'; style-src 'unsafe-inline'">"""
)


def to_html(source: ReviewSource) -> str:
    """Return the page: the outcome, a table of points, each thread, and the revised spec."""
    state = source.state
    result = signed_result(source)
    title = text_html(f"Review of {spec_label_of(source)}")
    outcome = f'<strong class="{result.outcome}">{result.headline}.</strong>'
    parts = [
        _HEAD,
        f"<title>{title}</title><style>{_STYLE}{SPEC_STYLE}</style><h1>{title}</h1>",
        f"<p>{outcome} {text_html(result.reason)}</p>",
        *map(_muted, [*result.cautions, *provenance(source)]),
        _table(state),
    ]
    for heading, points in groups(state):
        parts.append(f"<h2>{heading}</h2>")
        parts += [_point(point, state) for point in points]
    for heading, items in closing_lists(state):
        parts.append(f"<h2>{heading}</h2>{_list(items)}")
    parts += map(_revised, source.document_at(source.steps[-1]).files)
    parts.append("</html>\n")
    # With references for all but ASCII, it reads the same however it is saved or served.
    return "\n".join(parts).encode("ascii", "xmlcharrefreplace").decode()


def _revised(file: File) -> str:
    """Return one document as it reads, and under that as it was typed."""
    summary = text_html(f"The revised {file.name or 'spec'}")
    typed = text_html(without_images(file.document.text))
    source = f"<details><summary>As typed</summary><pre>{typed}</pre></details>"
    return f"<details><summary>{summary}</summary>{spec_html(file.document)}{source}</details>"


def _table(state: State) -> str:
    rows = []
    for _, points in groups(state):
        for point in points:
            link = f'<a href="#{text_html(point.id)}">{text_html(point.id)}</a>'
            cells = (link, point.priority, _status(point), text_html(point.title))
            rows.append("<tr><td>" + "<td>".join(cells))
    return f"<table>{''.join(rows)}</table>"


def _point(point: Point, state: State) -> str:
    title = text_html(f"{point.id}: {point.title}")
    heading = f"<h3>{title}</h3><p>{_status(point)} · {point.priority}</p>"
    notes = "".join(map(_muted, remarks(point, state)))
    thread = "".join(map(_entry, point.standing_thread))
    return f'<article id="{text_html(point.id)}">{heading}{notes}{thread}</article>'


def _status(point: Point) -> str:
    return f'<span class="{point.status}">{GLYPHS[point.status]} {status_word(point.status)}</span>'


def _entry(entry: Entry) -> str:
    wording = describe(entry)
    parts = [
        f'<strong>{text_html(byline(entry))}</strong><p class="said">{text_html(wording.body)}</p>'
    ]
    for fact in wording.facts:
        line = text_html(f"{fact.label}: {fact.text}")
        parts.append(f'<div class="muted">{line}</div>')
    parts += map(_hunk, hunks_of(wording.diff))
    return f"<section>{''.join(parts)}</section>"


def _hunk(hunk: Hunk) -> str:
    """Return the hunk's text once, with the changed words marked in it."""
    parts = []
    copied_to = 0
    for splice in splices_between(hunk.old, hunk.new):
        parts.append(text_html(hunk.old[copied_to : splice.start]))
        parts.append(_change(hunk.old, splice))
        copied_to = splice.end
    parts.append(text_html(hunk.old[copied_to:]))
    marked = "".join(parts).strip()
    return f"{_muted(hunk.section)}<pre>{marked}</pre>"


def _change(old_text: str, splice: Splice) -> str:
    removed = text_html(old_text[splice.start : splice.end])
    added = text_html(splice.text)
    if splice.only_spaces(old_text):
        return added
    deletion = f"<del>{removed}</del>" if removed else ""
    insertion = f"<ins>{added}</ins>" if added else ""
    return deletion + insertion


def _list(items: list[str]) -> str:
    rows = "".join(f"<li>{text_html(item)}" for item in items)
    return f"<ul>{rows}</ul>"


def _muted(words: str) -> str:
    return f'<p class="muted">{text_html(words)}</p>'
