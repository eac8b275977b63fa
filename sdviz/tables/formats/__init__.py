"""One module per file format. Each imports its library, so import it only when needed."""
