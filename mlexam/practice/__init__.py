"""Adaptive practice: the history, what to ask next, and the terminal and browser loops."""
