"""What leaves a study as a file: the HTML report, the results table and group membership."""
