"""How far found rules can be trusted: against chance, and on patients not yet seen."""
