"""NumPy functions on a GPU, with the bits that they give on the host."""
