"""From tabs to a typed class: questions, answers, identities, settings and rules."""
