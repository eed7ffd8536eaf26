"""The screens of a hosted class."""
