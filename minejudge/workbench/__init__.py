"""The local server behind `watch --web`."""
