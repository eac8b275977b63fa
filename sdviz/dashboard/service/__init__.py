"""What the server holds and does for its pages: files, readings, jobs and results."""
