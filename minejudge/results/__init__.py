"""What a run found, and the report files that store it."""
