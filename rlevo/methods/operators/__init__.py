"""Mutation operators for the weights of a network: evolved, or given as a formula."""
