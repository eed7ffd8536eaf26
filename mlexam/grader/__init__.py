"""Answer files, marking, follow-through and feedback."""
