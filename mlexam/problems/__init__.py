"""Problem families: a folder per topic and a file per family, with the API they are written in."""
