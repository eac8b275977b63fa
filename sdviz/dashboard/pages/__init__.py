"""A package for each page, and in it a module for each panel."""
