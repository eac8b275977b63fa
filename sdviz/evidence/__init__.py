"""How far found rules can be trusted on patients that the search has not seen."""
