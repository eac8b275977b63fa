"""Questions about rules that have been found."""
