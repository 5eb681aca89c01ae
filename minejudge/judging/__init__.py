"""Taking a solution through the steps in order: its grade, then its explanation or its times."""
