"""From a file as its author keeps it to code that its toolchain accepts."""
