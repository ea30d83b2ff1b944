"""What formbot is about: students, classes, teams, rules and settings. Imports nothing else of formbot's."""
