"""Saved policies at work: called, scored and animated."""
