"""The process that runs a Python solution. docs/protocol.md describes its messages."""
