"""Users' own tasks as domains: Gymnasium environments, and compiled worlds."""
