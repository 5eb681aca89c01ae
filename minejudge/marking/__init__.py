"""From a class's download to one mark for each student. docs/marking.md gives the rules."""
