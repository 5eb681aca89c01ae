"""The sandbox. A supervisor process confines a program before it starts, and cleans up after it."""
