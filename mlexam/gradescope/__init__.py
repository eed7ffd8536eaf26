"""The Gradescope autograder: the zip that `export` writes, and the program that runs in it."""
