"""Naive Bayes and maximum likelihood."""
