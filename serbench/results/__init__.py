"""The run folder: predictions, and the scores that derive from them."""
