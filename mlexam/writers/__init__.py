"""A stored exam as PDF, HTML and answer files. Writers need no problem family, only records."""
