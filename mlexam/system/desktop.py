"""Opens pages in the user's browser."""

import os
import sys
import threading
import webbrowser


def has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser over the terminal that we are using."""
    displays = (os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    return sys.platform in ("win32", "darwin") or any(displays)


def open_page(address: str) -> None:
    if has_screen():  # some browsers' commands do not return until their window is closed
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
