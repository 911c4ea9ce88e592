"""Finding copies of one recording, however they were coded, scaled or trimmed."""
