"""Serves other programs: the JSON report, exports, MCP, and design-review workspaces."""
