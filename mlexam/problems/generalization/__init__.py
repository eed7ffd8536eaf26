"""Bias, variance and overfitting."""
