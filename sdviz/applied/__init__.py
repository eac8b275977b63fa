"""A study applied to its table: what the pages and the report both draw from."""
