"""Sizes that suit each runner, in mm. docs/reference/options.md gives their sources."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    corridor: int
    wall: int
    cells: tuple[int, int]
    depth: float
    bit: float
    wall_height: float  # of a kit or a box
    lowest_wall: float = 0  # under which the animal has no room to run; 0 if it is no animal


DEFAULT_PRESET = "rat"
PRESETS = {
    "rat": Preset(
        corridor=100, wall=12, cells=(6, 6), depth=18, bit=6.35, wall_height=150, lowest_wall=100
    ),
    "mouse": Preset(
        corridor=32, wall=6, cells=(8, 8), depth=18, bit=6.35, wall_height=51, lowest_wall=38
    ),
    "marble": Preset(corridor=20, wall=4, cells=(10, 7), depth=8, bit=6.35, wall_height=20),
    "robot": Preset(corridor=1, wall=1, cells=(20, 20), depth=1, bit=1, wall_height=10),
}


def animal_for(typed_preset: str | None, corridor: float) -> str | None:
    """The animal, or None for a marble, a robot, or a track too narrow for any animal."""
    name = typed_preset or DEFAULT_PRESET
    # Left to its default, the preset says nothing of a track whose size was given otherwise.
    is_meant = typed_preset or 2 * corridor >= PRESETS[name].corridor
    return name if PRESETS[name].lowest_wall and is_meant else None
