"""Kinds of learning, data and model selection."""
