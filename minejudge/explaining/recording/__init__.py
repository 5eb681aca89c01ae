"""One call, step by step, in a form that is the same in every language."""
