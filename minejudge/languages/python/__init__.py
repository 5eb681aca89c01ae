"""Python. `language.py` is the judge's side; `loading/` and `worker/` run in the sandbox."""
