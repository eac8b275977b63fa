"""Points scores: the rule base, its file, its errors on a cohort, and the rules behind them."""
