"""What panels are built from: widgets, the study in the browser, jobs and redrawing."""
