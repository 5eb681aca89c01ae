"""`explain`: the search for a repair, the edits that it tries, and the diff."""
