"""A class: rosters, a sheet for each student, submissions, gradebooks and item analysis."""
