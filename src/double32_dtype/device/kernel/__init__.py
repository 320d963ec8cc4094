"""A small typed language for kernels, its builder, and its printer."""
