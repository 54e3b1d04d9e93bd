"""Genetic programming of a mutation operator, and the evolution of weights that judges one."""
