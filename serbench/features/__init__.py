"""The stage that turns clips into features: augmenting, extracting, and keeping the results."""
