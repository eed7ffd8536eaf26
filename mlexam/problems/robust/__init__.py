"""Robust estimation."""
