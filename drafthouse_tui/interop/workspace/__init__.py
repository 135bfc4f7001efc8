"""Reads the workspaces of the design-review tool as reviews of ours. Nothing here writes."""
