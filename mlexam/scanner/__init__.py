"""Finds the pages in scans and photos, and reads their boxes. It never sees a key."""
