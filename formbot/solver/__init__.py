"""Forming and repairing teams: feasibility, annealing and set partitioning, on arrays."""
