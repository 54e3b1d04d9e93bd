"""From TOML files to checked, frozen conditions. Nothing here imports Numba."""
