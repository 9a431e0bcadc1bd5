"""Generated files: running the generator on each side of a change."""
