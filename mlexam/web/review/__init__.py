"""The screens of `mlexam review`, with a module for each area."""
