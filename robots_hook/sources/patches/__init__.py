"""Unified diffs as changes."""
