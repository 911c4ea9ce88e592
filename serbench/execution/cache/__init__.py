"""The content-keyed cache."""
