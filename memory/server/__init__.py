"""REST, MCP, and who may reach them and the dashboard."""
