"""Where the gates and the doorways of a box are, without millimetres.

A gate lies against a strip, and so stands inside one of the two cells that it parts: its host. The
cells alternate like the squares of a chessboard. Those of A1's colour are hosts to the gates that
run east and west, and the others to the gates that run north and south. No two gates then share a
notch or meet in a corner, so each lifts out alone.
"""

from dataclasses import dataclass

from trackcarver.track.blocks import (
    COMPASS,
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Block,
    along,
    block_of,
    cell_name,
    cells_of,
    is_open,
    step,
)
from trackcarver.track.maze import Cell, Maze


@dataclass(frozen=True, order=True)
class Door:
    """A doorway in a side of the box. It takes an end box, or a gate that shuts it from outside."""

    place: Block
    outward: Block

    @property
    def cell(self) -> Block:
        return step(self.place, self.outward, -1)


def host(place: Block) -> Block:
    """The cell in which the gate of an inner place stands."""
    runs_east = along(place) == EAST
    before, after = (step(place, SOUTH if runs_east else EAST, count) for count in (-1, 1))
    is_like_a1 = (before[0] // 2 + before[1] // 2) % 2 == 0
    return before if is_like_a1 == runs_east else after


def inner_places(maze: Maze) -> list[Block]:
    return [(x, y) for y in range(1, 2 * maze.rows) for x in range(1, 2 * maze.cols) if (x + y) % 2]


def walls_of(maze: Maze) -> list[Block]:
    """The inner places that have a gate. Two cells outside the track's shape need none between."""

    def parts_a_corridor(place: Block) -> bool:
        across = SOUTH if along(place) == EAST else EAST
        return is_open(maze, step(place, across)) or is_open(maze, step(place, across, -1))

    return [at for at in inner_places(maze) if not is_open(maze, at) and parts_a_corridor(at)]


def _door_at(cell: Cell, maze: Maze, taken: list[Door]) -> Door | None:
    """A doorway for a cell on the border. Two side by side would have to share a notch.

    A corner's doorway faces west or east, where an end box is clear of the lid's travel and key.
    """
    col, row = cell
    borders = (col == 0, col == maze.cols - 1, row == 0, row == maze.rows - 1)
    if not any(borders):
        return None
    outward = (WEST, EAST, NORTH, SOUTH)[borders.index(True)]
    door = Door(step(block_of(cell), outward), outward)
    beside = {step(door.place, along(door.place), count) for count in (-2, 2)}
    return None if any(other.place in beside for other in taken) else door


def end_doors(maze: Maze) -> tuple[Door | None, Door | None]:
    """The doorways of the start box and the goal box. An end that can have none gets None."""
    start = _door_at(maze.entry, maze, [])
    is_apart = maze.cheese != maze.entry
    return start, _door_at(maze.cheese, maze, [start] if start else []) if is_apart else None


def _with_corners(doors: list[Door], maze: Maze) -> tuple[Door, ...]:
    east, south = maze.cols - 1, maze.rows - 1
    for corner in ((0, 0), (east, south), (east, 0), (0, south)):
        door = _door_at(corner, maze, doors)
        if door and all(other.cell != door.cell for other in doors):
            doors.append(door)
    return tuple(sorted(doors))


def usual_doors(maze: Maze) -> tuple[Door, ...]:
    """The doorways that every box of this size has: one at each corner."""
    return _with_corners([], maze)


def doors_of(maze: Maze) -> tuple[Door, ...]:
    """The doorways that are cut in the sides: the usual ones, and any more that the ends need."""
    return _with_corners([door for door in end_doors(maze) if door], maze)


def shut_doors(maze: Maze) -> list[Door]:
    return [door for door in doors_of(maze) if door not in end_doors(maze)]


def gates_of(maze: Maze) -> list[Block]:
    """Every place that has a gate, the doorways that no end box covers among them."""
    return walls_of(maze) + [door.place for door in shut_doors(maze)]


def gate_count(maze: Maze) -> int:
    """How many gates are cut: enough for every track of this size and shape, with loops or not."""
    cells = cells_of(maze)
    places = {step(cell, way) for cell in cells for way in COMPASS} & set(inner_places(maze))
    usual = len(places) - (len(cells) - 1) + len(doors_of(maze)) - 2
    return max(usual, len(gates_of(maze)))


def door_name(door: Door) -> str:
    return f"doorway {COMPASS[door.outward]} of {cell_name(door.cell)}"


def gate_name(place: Block) -> str:
    """An inner place, as its host and the host's side, such as "B1 east"."""
    cell = host(place)
    return f"{cell_name(cell)} {COMPASS[place[0] - cell[0], place[1] - cell[1]]}"
