"""Auto-graded exam practice for introductory machine learning."""
