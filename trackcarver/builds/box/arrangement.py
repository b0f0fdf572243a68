"""Where a box's gates and end boxes are for each track, as a plan needs to know it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from trackcarver.builds.box.places import (
    Door,
    door_name,
    doors_of,
    end_doors,
    gate_count,
    gate_name,
    host,
    inner_places,
    walls_of,
)
from trackcarver.messages.message import Message
from trackcarver.track.blocks import COMPASS, along, cells_of, step
from trackcarver.track.maze import Maze
from trackcarver.workshop.arrangements import Arrangement, Arranger, Kind, Standing

_GATE, _START_BOX, _GOAL_BOX = "gate", "start box", "goal box"


def _arrangements(mazes: Sequence[Maze]) -> list[Arrangement]:
    """The box is taken to have the first track's doorways, and any that later ends need."""
    first = mazes[0]
    ends = (door for maze in mazes for door in end_doors(maze) if door)
    doors = sorted({*doors_of(first), *ends})
    beside_cells = {step(cell, way) for cell in cells_of(first) for way in COMPASS}
    inner = sorted(
        beside_cells.intersection(inner_places(first)), key=lambda at: (host(at)[::-1], at)
    )
    places = {place: gate_name(place) for place in inner}
    places |= {door.place: door_name(door) for door in doors}
    sides = {place: step(host(place), place, -1) for place in inner}
    sides |= {door.place: door.outward for door in doors}
    return [
        Arrangement(
            _with_solid_sides(maze), _parts(maze, doors), places, sides, tuple(_lacks(first, maze))
        )
        for maze in mazes
    ]


def _parts(maze: Maze, doors: list[Door]) -> tuple[Standing, ...]:
    end_boxes = dict(zip(end_doors(maze), (_START_BOX, _GOAL_BOX), strict=True))
    return (
        *(Standing(_GATE, place, along(place)) for place in walls_of(maze)),
        *(Standing(end_boxes.get(door, _GATE), door.place, door.outward) for door in doors),
    )


def _with_solid_sides(maze: Maze) -> Maze:
    """A box is shut all round, since an opening in a track's border leads into an end box."""
    width, blocks = 2 * maze.cols + 1, bytearray(maze.blocks)
    blocks[:width] = blocks[-width:] = bytes(width)
    blocks[::width] = blocks[width - 1 :: width] = bytes(2 * maze.rows + 1)
    return replace(maze, blocks=bytes(blocks))


def _lacks(first: Maze, maze: Maze) -> Iterator[Message]:
    """What `maze` needs that a box which was cut for `first` does not have."""
    ends = end_doors(maze)
    for door in ends:
        if door and door not in doors_of(first):
            yield Message(
                "This track needs a {door}, which a box that was cut for the earlier track does "
                "not have. If yours has none, give an {--entry} and a {--cheese} at its doorways.",
                door=door_name(door),
            )
    if len(walls_of(maze)) + len(set(doors_of(first)).difference(ends)) > gate_count(first):
        yield Message(
            "This track takes more gates than a box that was cut for the earlier track has. Shut a "
            "doorway with an end box that is not in use instead, with its gate in and its cover "
            "locked."
        )


BOX_ARRANGER = Arranger(
    "box",
    {_GATE: Kind(), _START_BOX: Kind(serves="entry"), _GOAL_BOX: Kind(serves="cheese")},
    _arrangements,
    how_to_read=Message(
        'Stand with row 1 at the far end, which is the north. A gate at "B1 east" stands inside '
        "cell B1, against its east side. The green bar is the start box, and the yellow one is "
        "the goal box."
    ),
    how_to_move=Message(
        "Take off the lid and lift out each part that is named. Then drop each in at its new place."
    ),
)
