"""From a benchmark and its manifests to folds, fits and cells. It decodes, downloads and changes nothing."""
