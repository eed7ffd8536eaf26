"""Linear algebra, calculus and probability."""
