"""From a benchmark and its manifests to folds, fits and cells."""
