"""The workbench: server-rendered pages over the API's operations."""
