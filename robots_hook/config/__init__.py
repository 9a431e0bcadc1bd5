"""`.robots-hook.toml`: its values, how it is read, and which files it selects."""
