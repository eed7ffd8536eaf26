"""Scripts on paper: the scanned pages, what a person must see of them, and their answer files."""
