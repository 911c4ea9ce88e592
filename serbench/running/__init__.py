"""Doing a plan's work: what the cache lacks becomes tasks for the executor."""
