"""The edits that are the same in every language. Each kind is a function of a file."""
