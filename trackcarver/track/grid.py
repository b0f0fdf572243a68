"""The 1 mm character grid, from which every output derives."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackcarver.track.maze import Maze, Race

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

Spot = tuple[int, int]
"""One character: its column and line, from 0 at the north-west."""


@dataclass(frozen=True, eq=False)
class Grid:
    """`carved[line, column]`, one square millimetre each. Line 0 is the north, far edge."""

    carved: Mask
    entry: Spot | None = None
    cheese: Spot | None = None

    @property
    def width(self) -> int:
        return int(self.carved.shape[1])

    @property
    def height(self) -> int:
        return int(self.carved.shape[0])

    @property
    def corners(self) -> int:
        """How many corners the corridors have, which is a measure of how fine the track is."""
        return int(np.count_nonzero(np.diff(np.diff(self.carved, axis=0), axis=1)))

    def to_board(self, points: ArrayLike) -> Floats:
        """(mm from the west edge, mm from the north edge) as the board's X and Y.

        X0 Y0 is the front-left corner. The middle of a character is its Spot plus 0.5.
        """
        return np.asarray(points, np.float64) * (1.0, -1.0) + (0.0, self.height)

    def text(self) -> str:
        """The robot's document."""
        page = np.full((self.height, self.width + 1), ord("\n"), np.uint8)
        page[:, :-1] = np.where(self.carved, np.uint8(ord(" ")), np.uint8(ord("#")))
        for spot, mark in ((self.entry, "S"), (self.cheese, "C")):
            if spot:
                page[spot[1], spot[0]] = ord(mark)
        return page.tobytes().decode("ascii")


@dataclass(frozen=True)
class Lattice:
    """How a maze's cells lie on its grid, in mm.

    The north-west cell's first carved character is at `corner`, and the others follow it every
    `corridor + wall`.
    """

    maze: Maze
    corridor: int
    wall: int
    corner: Spot
    race: Race | None  # None where the cheese cannot be reached


@dataclass(frozen=True, eq=False)
class Track:
    """A grid, with what is known about it whether it was carved here or read from a file."""

    grid: Grid
    route: Floats  # corners of the way to the cheese in board X and Y, shape (n, 2); may be empty
    lattice: Lattice | None  # None for a drawing that is not made of cells and walls

    @property
    def route_mm(self) -> int | None:
        if not len(self.route):
            return None
        return round(float(np.abs(np.diff(self.route, axis=0)).sum()))


def corners_of(points: NDArray[np.generic]) -> Mask:
    """Which points of a square-cornered path are its ends and its turns."""
    headings = np.sign(np.diff(points, axis=0))
    keep = np.ones(len(points), bool)
    keep[1:-1] = (headings[1:] != headings[:-1]).any(axis=1)
    return keep
