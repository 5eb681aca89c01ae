"""The sandbox. A keeper process confines a program before it starts, and cleans up after it."""
