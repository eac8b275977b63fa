"""Pure functions from results to plotly figures, as plain dicts: those build far faster."""
