"""The child process, which alone runs a solution. docs/code.md gives its protocol."""
