"""The results of `analysis/` with their tables: each type adds `display` and `to_frame`."""
