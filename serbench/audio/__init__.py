"""The one audio reader. Its contract: mono float32 at 16 kHz, full scale at ±1."""
