"""From conditions to runs, from runs to workers, and from workers to files."""
