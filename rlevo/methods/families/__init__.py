"""The families of methods: the settings that each reads, and the domains that it fits.

A module here has METHODS, by name, and perhaps POLICY_KINDS. None imports Numba.
"""
