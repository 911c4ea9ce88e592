"""A run folder, opened: its scores, and the statistics over them. It has no wording, and knows no metric by name."""
