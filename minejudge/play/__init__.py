"""The game's two front ends, at a prompt and full screen, over one session."""
