"""A QR code for a phone to scan from the terminal."""

import io

import segno

from mlexam.terminal.console import console


def show_qr(text: str) -> None:
    """The colours are set, since not every phone reads a code that a light theme has inverted."""
    drawn = io.StringIO()
    segno.make_qr(text, error="l").terminal(drawn, compact=True)
    console().print(drawn.getvalue(), style="bright_white on black", soft_wrap=True, end="")
