"""Checks that a spec reads the same in any encoding, and that a binary file is refused."""

import pytest

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec


@pytest.mark.parametrize(
    ("data", "encoding", "bom", "line_ends"),
    [
        ("# Café\nx\n".encode(), "utf-8", False, "lf"),
        ("# Café\r\nx\r\n".encode("utf-8-sig"), "utf-8", True, "crlf"),
        ("\ufeff# Café\r\nx\n".encode("utf-16-le"), "utf-16-le", True, "mixed"),
        ("# Café\nx\n".encode("utf-16-be"), "utf-16-be", False, "lf"),
        ("# Café\rx\r".encode("cp1252"), "cp1252", False, "cr"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(data, encoding, bom, line_ends):
    spec = decode_spec(data, "a.md")
    assert spec.text == "# Café\nx\n"
    assert spec.encoding == encoding
    assert spec.bom == bom
    assert spec.line_ends == line_ends


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(1, 256)) * 4, b"\0" * 64, b"\x01\x02"]
)
def test_binary_is_refused(data):
    with pytest.raises(InputError, match="binary"):
        decode_spec(data, "a.md")
