"""The vocabulary: conditions, rules, cohorts, measures and significance."""
