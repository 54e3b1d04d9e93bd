"""Action selection among agents with goals of their own."""
