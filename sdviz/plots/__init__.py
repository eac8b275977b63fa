"""Each figure of the dashboard as one call, for notebooks."""
