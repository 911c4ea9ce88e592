"""The speed benchmark: python -m speed --help."""
