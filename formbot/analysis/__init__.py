"""The Teammate Matcher paper (Abbott and Castillo, 2026), and what formbot's teams are compared with."""
