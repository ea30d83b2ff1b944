"""Copies of the teams that are safe for students, or ready for an LMS."""
