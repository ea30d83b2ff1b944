"""Who is who: identities, rosters and the matching of names."""
