"""The stage that fits learners to folds, and keeps their predictions."""
