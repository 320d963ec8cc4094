"""One class for each kind of operation: the NumPy call that defines it, and its kernel."""
