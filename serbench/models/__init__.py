"""Saving a combination of a run as a model, and labelling new recordings with it."""
