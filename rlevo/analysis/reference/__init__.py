"""The reference results: a small copy of the standard runs, and the docs' tables made from it."""
