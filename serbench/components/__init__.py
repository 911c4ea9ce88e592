"""All that a plugin sees: the kinds of component, their options, the hooks and the registry."""
