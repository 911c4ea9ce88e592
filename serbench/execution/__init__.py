"""Running jobs on workers, and the cache that they share. It knows nothing of what the jobs are."""
