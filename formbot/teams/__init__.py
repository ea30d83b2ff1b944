"""The optimiser: criteria, search, proof and repair."""
