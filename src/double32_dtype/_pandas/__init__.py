"""The parts of double32_dtype.pandas. `keys` and `plain` are at work without that import too."""
