"""A whole benchmark, through its stages: preparing a plan, running it, and filling the run folder."""
