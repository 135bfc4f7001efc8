"""Swaps the data of embedded images for short stand-ins, and back again.

An export from Google Docs holds each picture as a `data:` address of hundreds of kilobytes, which
tells a model nothing and is paid for by the token. A stand-in is made from the data alone, so the
same image has the same one in every version.
"""

import re
from collections.abc import Iterator

from drafthouse_tui.spec.rewritten import Rewritten
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.text import sha256

STAND_IN = re.compile(r"LEFT-OUT-(?P<kilobytes>\d+)KB-[0-9a-f]{8}")

_DATA = re.compile(
    r"""
    data: (?: [\w.+-]{1,40}/[\w.+-]{1,80} )? (?: ;[\w-]{1,40} (?:=[\w.-]{1,40})? ){0,4} ,
    (?:
        (?<=base64,) \s{0,20}+ (?P<base64>
            [A-Za-z0-9+/%]{60,}+
            (?: \n[ \t>]*+ [A-Za-z0-9+/%]{60,}+ )*+     # some tools wrap it
            ={0,2}
        )
      | (?P<escaped> %[^\s"<>()]{200,}+ )
      | (?P<drawing> <svg (?: [^\n<d]++ | d(?!ata:) | <(?!/svg>) )*+ </svg> )
    )
    """,
    re.VERBOSE,
)
# Anything shorter is an icon or an example, and costs next to nothing.
_SHORTEST_LEFT_OUT = 200
_DIGEST_LENGTH = 8
_KILOBYTE = 1024


def shortened(text: str) -> Rewritten:
    """Return the text with a stand-in for each image's data, and the way back to its offsets."""
    stand_ins = [(start, end, _stand_in_for(text[start:end])) for start, end in _data_in(text)]
    return Rewritten(text, stand_ins)


def without_images(text: str) -> str:
    """Return the text with a stand-in for the data of each embedded image."""
    return shortened(text).text


def with_images(text: str, spec: str) -> str:
    """Return the text with the data that the spec has for each stand-in. Any other one stays."""
    if not STAND_IN.search(text):
        return text
    images = [spec[start:end] for start, end in _data_in(spec)]
    by_stand_in = {_stand_in_for(data): data for data in images}
    return STAND_IN.sub(lambda match: by_stand_in.get(match[0], match[0]), text)


def _data_in(text: str) -> Iterator[Span]:
    for match in _DATA.finditer(text):
        start, end = match.span(match.lastgroup or 0)
        if end - start >= _SHORTEST_LEFT_OUT:
            yield Span(start, end)


def _stand_in_for(data: str) -> str:
    kilobytes = max(1, round(len(data) / _KILOBYTE))
    return f"LEFT-OUT-{kilobytes}KB-{sha256(data)[:_DIGEST_LENGTH]}"
