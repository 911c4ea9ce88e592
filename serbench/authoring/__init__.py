"""Help for those who write benchmark files and plugins: the catalogue, the schema, scaffolds and contract checks."""
