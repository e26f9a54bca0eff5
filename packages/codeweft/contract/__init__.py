"""The tool: its arguments as pydantic models, and the schema that it publishes."""
