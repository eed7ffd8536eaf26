"""Finds families by id, draws or pins their problems, and turns concept banks into families."""
