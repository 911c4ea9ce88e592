"""The executor, and the tasks that run in its worker processes."""
