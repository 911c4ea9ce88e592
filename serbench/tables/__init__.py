"""Reading users' tables as people and programs save them. Every value stays text."""
