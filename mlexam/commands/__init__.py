"""A module for each command. Each imports its job late, so that `--help` stays quick."""
