"""Experiments where evolution meets reinforcement learning."""
