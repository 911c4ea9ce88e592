"""Reading and validating a benchmark file."""
