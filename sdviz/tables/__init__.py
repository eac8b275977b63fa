"""Reading files, typing their columns, and the bundled examples."""
