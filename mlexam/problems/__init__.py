"""The built-in content: a folder for each topic, with a file for each family and a concept bank."""
