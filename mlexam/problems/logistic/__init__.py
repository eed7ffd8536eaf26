"""Linear classifiers and logistic regression."""
