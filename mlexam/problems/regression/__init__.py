"""Linear regression and regularisation."""
