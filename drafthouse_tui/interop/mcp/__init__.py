"""Serves `drafthouse mcp`, through which a person's coding agent runs reviews or sits in one."""
