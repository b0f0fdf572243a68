"""The boxes that cannot be built, and what a keeper should know about those that can."""

import math
from collections.abc import Callable, Iterator

from trackcarver.builds.box.catalogue import Catalogue
from trackcarver.builds.box.places import end_doors, usual_doors
from trackcarver.builds.box.sizes import Sizes
from trackcarver.builds.box.stock import usual_sheet
from trackcarver.builds.joints import widest_gap
from trackcarver.builds.nesting import Nester, extent
from trackcarver.builds.sheets import rounded_size
from trackcarver.messages.errors import InputError
from trackcarver.messages.message import Length, Message, Remedy, Setting, Size
from trackcarver.messages.notices import Notice
from trackcarver.settings.choices import Choices
from trackcarver.settings.stock import IN_TILES
from trackcarver.track.blocks import block_of, cell_name
from trackcarver.track.maze import Maze
from trackcarver.workshop import feeds
from trackcarver.workshop.setups import Machining

THINNEST, LOWEST = 2.5, 40.0

_MOST_CELLS = 30
_LARGER_BIT = 6.35
_NARROWEST_DOORWAY = 18.0
_GAP_ALLOWANCE = 0.3  # from the gap that a design aims for to the widest that holds the animal
_LID_SPANS = 130  # how many times its thickness a lid may span


def refuse_impossible(sizes: Sizes) -> None:
    if min(sizes.cols, sizes.rows) < 2 or max(sizes.cols, sizes.rows) > _MOST_CELLS:
        raise InputError(
            "A box has from 2 to {most} cells each way, and this track is {cols}x{rows}. Change "
            "{--cells}, or use {--method pocket} or {--method cutout}.",
            "cells",
            most=_MOST_CELLS,
            cols=sizes.cols,
            rows=sizes.rows,
        )
    needed = max(_NARROWEST_DOORWAY, 0.6 * sizes.corridor)
    if sizes.door_width < needed:
        raise InputError(
            "A {corridor} corridor is too narrow for a box of {thickness} stock: its doorways "
            "would be under {needed} wide. Use a wider {--corridor} or a smaller {--thickness}, "
            "and leave out {--wall}; or use {--method pocket}.",
            "corridor",
            corridor=Length(sizes.corridor),
            thickness=Length(sizes.stock),
            needed=Length(round(needed, 1)),
        )
    if min(sizes.door_height, sizes.end_seat) < 0.45 * sizes.height:
        raise InputError(
            "Walls {height} high leave no room for doorways under the joints of {thickness} "
            "stock. Use a larger {--wall-height} or a smaller {--thickness}.",
            "wall_height",
            height=Length(sizes.height),
            thickness=Length(sizes.stock),
        )


def refuse_long_parts(kinds: Catalogue, in_pieces: Callable[[], Catalogue], nester: Nester) -> None:
    """Offer `--tile` where it would help. `in_pieces` gives the parts as it would cut them."""
    large = [part for (part,) in kinds.values() if not nester.fits(part)]
    if large and all(nester.fits(piece) for pieces in in_pieces().values() for piece in pieces):
        part = max(large, key=lambda part: max(extent(part)))
        raise InputError(
            "The box's {part} is {size}, too large for a sheet of {sheet} with room round it for "
            "screws. Add {--tile} to cut the long parts in pieces, or use fewer cells.",
            "tile",
            remedies=[IN_TILES],
            part=part.name,
            size=rounded_size(*extent(part)),
            sheet=Size(*nester.sheet),
        )


def offer_larger_bit(
    choices: Choices, machining: Machining, material: str, thickness: float, bit: float
) -> None:
    """A machine with no load rating drives a small bit so gently that thicker stock is quicker."""
    typed, machine = choices.request, machining.machine
    if typed.bit or typed.thickness or not choices.wants_gcode or bit != _LARGER_BIT / 2:
        return
    thicker = usual_sheet(0, machining.units, _LARGER_BIT)
    now, then = (
        stock * diameter / feeds.advise(machine, material, diameter).load
        for stock, diameter in ((thickness, bit), (thicker, _LARGER_BIT))
    )
    if then < 0.7 * now:
        choices.notify(
            Notice(
                "On this machine, {bit} with {stock} stock would cut the box in about {share}% of "
                "the time.",
                "bit",
                remedies=[Remedy(Message("Use a 1/4 in bit"), {"bit": "1/4in"})],
                bit=Setting("bit", Length(_LARGER_BIT)),
                stock=Length(thicker),
                share=10 * round(10 * then / now),
            )
        )


def _wide_opening(sizes: Sizes, held: float) -> Notice:
    """Thick stock makes wide slots. Otherwise the hooks are so tall that the lid can rise."""
    if sizes.slot_opening > held:
        option = "thickness"
        cure = "A smaller {--thickness} narrows it."
    else:
        option = "lid_thickness"
        cure = "More rows, or a smaller {--lid-thickness} or {--wall-height}, would narrow it."
    return Notice(
        "This box has an opening {opening} wide beside the lid, and a young animal may get out "
        "through any that is over {held}. " + cure,
        option,
        warning=True,
        opening=Length(math.ceil(10 * sizes.widest_opening - 1e-6) / 10),
        held=Length(held),
    )


def notices(sizes: Sizes, maze: Maze) -> Iterator[Notice]:
    ends = (("entry", "start", maze.entry), ("cheese", "goal", maze.cheese))
    for (option, end_box, cell), door in zip(ends, end_doors(maze), strict=True):
        values = {"end": option, "box": end_box, "cell": cell_name(block_of(cell))}
        if door is None:
            yield Notice(
                "The {end}, in {cell}, can have no doorway, so this track uses no {box} box and "
                "the lid must come off to reach it. A doorway needs a cell on the border that is "
                "not next to the other end's.",
                option,
                warning=True,
                remedies=(),
                **values,
            )
        elif door not in usual_doors(maze):
            yield Notice(
                "The sides get a doorway at {cell} for the {end}. A box that was cut without it "
                "has doorways only at its corners.",
                option,
                warning=False,
                remedies=(),
                **values,
            )
    held = round(widest_gap(sizes.corridor) + _GAP_ALLOWANCE, 1)
    if sizes.widest_opening > held:
        yield _wide_opening(sizes, held)
    least = math.ceil(2 * max(sizes.lid_size) / _LID_SPANS) / 2
    if sizes.lid < least:
        yield Notice(
            "A lid {thickness} thick may bend up between its hooks when it is pushed. Use a "
            "{--lid-thickness} of at least {least}, or lay a batten across it.",
            "lid_thickness",
            warning=True,
            thickness=Length(sizes.lid),
            least=Length(least),
        )
