"""A class through the term. A run goes one way: read, decide, compare, render, commit, deliver."""
