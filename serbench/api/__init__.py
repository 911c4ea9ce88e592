"""The Python API. Each command is one of these functions, plus printing."""
