"""Where operations wait, and how they reach a driver or the host."""
