"""Runs the `drafthouse` command as `python -m drafthouse_tui`."""

from drafthouse_tui.cli.main import main

raise SystemExit(main())
