"""The built-in augmenters, feature sets, classifiers and splits. They use only what any plugin may use."""
