"""LTI 1.3: a hosted class as a tool in a university's LMS."""
