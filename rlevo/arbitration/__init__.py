"""Action selection among small Q-learning agents (Humphrys 1997). It knows no domain."""
