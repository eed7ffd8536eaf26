"""Measuring error."""
