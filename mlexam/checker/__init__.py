"""`mlexam check`: draws a family many times, and plays students against each draw."""
