"""The results format, read and written in one place. docs/results.md describes it."""
