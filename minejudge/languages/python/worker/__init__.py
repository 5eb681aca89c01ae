"""The process that runs a Python solution. docs/protocol.md gives what it says."""
