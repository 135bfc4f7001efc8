"""The workspaces of the design-review tool, read as reviews of ours. Nothing here writes."""
