"""What the teams are compared with: alternatives, and the models of Abbott and Castillo (2026)."""
