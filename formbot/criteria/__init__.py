"""What makes teams good: one criterion for each goal or preference."""
