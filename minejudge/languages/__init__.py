"""How code becomes a program. One folder for each language, with only what is true of it."""
