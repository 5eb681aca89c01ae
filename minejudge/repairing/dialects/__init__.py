"""What each language adds to the edits that they all share."""

from minejudge.repairing.dialects import cpp, java, javascript, python

DIALECTS = {
    "python": python.DIALECT,
    "cpp": cpp.DIALECT,
    "java": java.DIALECT,
    "javascript": javascript.DIALECT,
    "typescript": javascript.DIALECT,
}
