"""One page that needs nothing else: no script, no font, no request."""

from html import escape

from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.interop.export.outline import byline, closing_lists, groups, preface, remarks
from drafthouse_tui.spec.diff import Hunk, hunks_of
from drafthouse_tui.spec.splices import splices_between
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import visible
from drafthouse_tui.views.wording import GLYPHS, describe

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
"""


def to_html(record: Record) -> str:
    state = record.state
    result = standing(record.state)
    title = _text(f"Review of {state.settings.spec_name}")
    rows = (
        f'<tr><td><a href="#{_text(p.id)}">{_text(p.id)}</a><td>{p.priority}<td>{_status(p)}<td>{_text(p.title)}'
        for _, points in groups(state)
        for p in points
    )
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        f'<p><strong class="{result.outcome}">{result.outcome.replace("_", " ")}</strong>. {_text(result.reason)}</p>',
        *(f'<p class="muted">{_text(line)}</p>' for line in preface(state)),
        f"<table>{''.join(rows)}</table>",
    ]
    for heading, points in groups(state):
        parts += [f"<h2>{heading}</h2>", *(_point(point, state) for point in points)]
    parts += [f"<h2>{heading}</h2>{_list(items)}" for heading, items in closing_lists(state)]
    parts.append(
        f"<details><summary>The revised spec</summary><pre>{_text(record.spec_at(record.steps[-1]))}</pre></details>"
    )
    # With references for all but ASCII, it reads the same however it is saved or served.
    return "\n".join([*parts, "</html>\n"]).encode("ascii", "xmlcharrefreplace").decode()


def _point(point: Point, state: State) -> str:
    heading = (
        f"<h3>{_text(f'{point.id}: {point.title}')}</h3><p>{_status(point)} · {point.priority}</p>"
    )
    notes = "".join(f'<p class="muted">{_text(note)}</p>' for note in remarks(point, state))
    return f'<article id="{_text(point.id)}">{heading}{notes}{"".join(map(_entry, point.thread))}</article>'


def _status(point: Point) -> str:
    return f'<span class="{point.status}">{GLYPHS[point.status]} {point.status}</span>'


def _entry(entry: Entry) -> str:
    wording = describe(entry)
    facts = "".join(
        f'<div class="muted">{_text(f"{label}: {value}")}</div>' for label, value in wording.facts
    )
    said = f'<strong>{_text(byline(entry))}</strong><p class="said">{_text(wording.body)}</p>'
    return f"<section>{said}{facts}{''.join(map(_hunk, hunks_of(wording.diff)))}</section>"


def _hunk(hunk: Hunk) -> str:
    parts = []
    at = 0
    for splice in splices_between(hunk.old, hunk.new):
        was = _text(hunk.old[splice.start : splice.end])
        now = _text(splice.text)
        change = (
            now
            if splice.only_spaces(hunk.old)
            else f"<del>{was}</del>" * bool(was) + f"<ins>{now}</ins>" * bool(now)
        )
        parts += [_text(hunk.old[at : splice.start]), change]
        at = splice.end
    return f"<pre>{''.join([*parts, _text(hunk.old[at:])]).strip()}</pre>"


def _list(items: list[str]) -> str:
    return f"<ul>{''.join(f'<li>{_text(item)}' for item in items)}</ul>"


def _text(words: str) -> str:
    return escape(visible(words))
