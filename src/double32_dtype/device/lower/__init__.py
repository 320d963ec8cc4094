"""From cells and views to steps. These functions know `Strided`, and never the public array."""
