"""What a terminal shows: the commands' reports, and the practice loop."""
