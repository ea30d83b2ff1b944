"""Teams through the term: what formbot remembers, and what the instructor has changed since."""
