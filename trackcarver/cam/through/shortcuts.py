"""A simpler line for the upper laps of a kerf, which leaves its fine detail to the last lap.

The way in and out of a corner relief is five tiny arcs and lines, which make up most of a kit's
programs. Two straight lines do nearly as well, and the last lap shaves off what they leave.
"""

import itertools
import math
from functools import lru_cache

import numpy as np
import shapely

from trackcarver.cam.curves import shape_key
from trackcarver.cam.through.shapes import CHORD, longest_chord
from trackcarver.track.grid import Floats

_MOST_LEFT = 0.35  # mm of wood that the upper laps may leave on an edge


def shortcut(line: Floats, radius: float) -> Floats | None:
    """A line with the same ends and far fewer points, if one lies just left of this one.

    The wood is on the line's right. The caller must check that there is room on its left.
    """
    if not 8 < len(line) < 2000:
        return None
    found = _shortcut(shape_key(line), radius)
    return None if found is None else np.concatenate((found[:-1] + line[0], line[-1:]))


@lru_cache(256)  # a kit has hundreds of equal holes
def _shortcut(shape: bytes, radius: float) -> Floats | None:
    places = np.frombuffer(shape, np.complex128)
    legs = np.diff(places)
    turns = np.angle(legs[1:] * legs[:-1].conj())
    most_left = min(_MOST_LEFT, radius / 5)
    widest_turn = 2 * math.acos(radius / (radius + most_left))
    is_chord = np.abs(legs) < longest_chord(radius)

    # Bends to the left are thinned out, and each slight bend round the wood becomes one corner.
    kept: list[complex] = []
    hollow = [places[0]]
    joined = (turns[1:] < 0) & (turns[:-1] < 0) & is_chord[1:-1]
    starts = [0, *(np.flatnonzero(~joined) + 1).tolist(), len(turns)]
    for first, stop in itertools.pairwise(starts):
        bend = list(places[first + 1 : stop + 1])
        if turns[first] >= 0:
            hollow += bend
            continue
        if len(bend) > 1 and 0.01 < -turns[first:stop].sum() < widest_turn:
            before, after = legs[first], legs[stop]
            share = ((bend[-1] - bend[0]) / after).imag / (before / after).imag
            bend = [bend[0] + share * before]
        kept += _thinned([*hollow, bend[0]], most_left / 2)[:-1] + bend[:-1]
        hollow = bend[-1:]
    kept += _thinned([*hollow, places[-1]], most_left / 2)
    if len(kept) > 0.8 * len(places):
        return None
    exact, simple = (np.array(each).view(np.float64).reshape(-1, 2) for each in (places, kept))
    apart = shapely.hausdorff_distance(shapely.LineString(exact), shapely.LineString(simple))
    return simple if apart <= most_left + CHORD else None


def _thinned(places: list[complex], tolerance: float) -> list[complex]:
    if len(places) < 3:
        return places
    line = shapely.LineString([(place.real, place.imag) for place in places])
    return list(
        itertools.starmap(complex, line.simplify(tolerance, preserve_topology=False).coords)
    )
