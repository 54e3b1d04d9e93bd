"""Figures of single studies. Each module has FIGURES, which draw nothing without their data."""
