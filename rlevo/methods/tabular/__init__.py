"""Learners with a value per state: flat Q-learning, the hierarchies, and the optimum."""
