"""A module for each notebook, which makes the results that it reads."""
