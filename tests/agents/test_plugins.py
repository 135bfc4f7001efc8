"""Checks that another package can add a backend, and that a broken one does no harm."""

import re

from tests.support.agents import write
from tests.support.reviews import (
    ROOT,
    point,
)


def test_the_backend_in_the_guide_works_as_a_package_of_its_own(cli, spec, tmp_path, monkeypatch):
    guide = (ROOT / "docs/write-a-backend.md").read_text()
    (source,) = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    write(tmp_path / "site/drafthouse_canned.py", source)
    write(tmp_path / "site/canned-1.dist-info/METADATA", "Name: canned\nVersion: 1\n")
    entries = (
        "canned = drafthouse_canned:CannedBackend\n"
        "broken = no_such_module:X\n"
        "rules = no_such_module:X\n"
    )
    write(
        tmp_path / "site/canned-1.dist-info/entry_points.txt", f"[drafthouse.backends]\n{entries}"
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    (tmp_path / "reply.md").write_text(point())
    result = cli(spec, "--reviewer", "canned:reply.md", "--rounds", 0, "--json")
    assert result.statuses == {"R1-01": "open"}
    assert "failed to load" in cli(spec, "--reviewer", "broken").err
    assert cli(spec, "--reviewer", "rules", "--json").outcome == "clean"
    assert "✗ broken" in cli("doctor").out
