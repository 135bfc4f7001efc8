"""Other programs: exports, schemas, the MCP server, and the workspaces of the design-review tool."""
