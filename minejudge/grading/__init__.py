"""Is it right? The stored cases, the sweep and the verdict."""
