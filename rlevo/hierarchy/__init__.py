"""Hierarchical learners. They run the descriptions of `rlevo.descriptions`, and know no domain."""
