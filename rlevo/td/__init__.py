"""Temporal-difference learning, for networks and for tables. It knows no domain."""
