"""Takes the curl out of a page, by where its print is seen to be. This also proves it that page."""

import cv2
import numpy as np

from mlexam.scanner.pictures import Grey, Points, evened, halved

# In pixels at half size.
_PATCH, _REACH, _SPACING = 18, 14, 45
_BEND = 260  # the length over which paper bends

_LEAST_FOUND = 0.6  # of the patches of print, for the page to be this one


def straightened(picture: Grey, guess: Points, blank: Grey) -> Grey | None:
    """`guess` is a homography from the pixels of `blank` to those of the picture."""
    height, width = blank.shape
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    rough = cv2.warpPerspective(picture, guess, (width, height), flags=flags, borderValue=(255,))
    seen, printed = evened(halved(np.asarray(rough))), halved(blank)
    places, shifts, tried = _matches(seen, printed)
    for slack in (5, 2):  # a patch with writing on it, or in a row of bubbles, can match wrongly
        kept = np.linalg.norm(_field(places, shifts, places) - shifts, axis=1) < slack
        places, shifts = places[kept], shifts[kept]
    if len(places) <= _LEAST_FOUND * tried:
        return None

    rows, columns = height // 32, width // 32
    x, y = (np.arange(columns) + 0.5) * width / columns, (np.arange(rows) + 0.5) * height / rows
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2) - 0.5
    moved = grid + 2 * _field(places, shifts, grid / 2)
    coarse = cv2.perspectiveTransform(moved[None], guess).reshape(rows, columns, 2)
    source = cv2.resize(coarse.astype(np.float32), (width, height))
    page = cv2.remap(picture, source, np.empty(0), cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return evened(np.asarray(page))


def _matches(seen: Grey, printed: Grey) -> tuple[Points, Points, int]:
    """The patches of print that were found, how far each has moved, and how many were sought."""
    edge = _PATCH + _REACH
    seen, printed = (np.pad(one, edge, constant_values=255) for one in (seen, printed))
    corners = cv2.goodFeaturesToTrack(printed, 160, 0.02, _SPACING, blockSize=7).reshape(-1, 2)
    places, shifts = [], []
    for x, y in corners.astype(int).clip(edge, np.array(printed.shape[::-1]) - edge):
        patch = printed[y - _PATCH : y + _PATCH, x - _PATCH : x + _PATCH]
        window = seen[y - edge : y + edge, x - edge : x + edge]
        _, best, _, at = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED))
        if best > 0.6:
            places.append((x - edge, y - edge))
            shifts.append((at[0] - _REACH, at[1] - _REACH))
    return np.reshape(places, (-1, 2)), np.reshape(shifts, (-1, 2)), len(corners)


def _field(places: Points, shifts: Points, at: Points) -> Points:
    """The smooth shift at some points, by Gaussian process regression on those that were seen."""

    def kernel(a: Points, b: Points) -> Points:
        return np.asarray(np.exp(-((a[:, None] - b) ** 2).sum(axis=-1) / (2 * _BEND**2)))

    weights = np.linalg.solve(kernel(places, places) + 0.03 * np.eye(len(places)), shifts)
    return np.asarray(kernel(at, places) @ weights)
