"""How fast is it? Rounds, growth, comparison and the profile. docs/timing.md gives the method."""
