"""The five kinds of component: what a plugin subclasses, and the values that it is handed."""
