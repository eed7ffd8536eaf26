"""The hosted class: its accounts, assignments, database and background work."""
