"""The small edits that a repair is made of. They change the text in place, so its format is kept.

Each kind of edit is one function from a file to its edits, with a cost: the lower, the likelier
it is what a teacher would write. None knows a particular solution.
"""
