"""The printed pages of a box or a kit: what to buy, and the steps of assembly with pictures."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import shapely

from trackcarver.builds.nesting import Extent, Placed
from trackcarver.builds.shopping import SAW_KERF, SHOP_SHEETS, Purchase, Shopping
from trackcarver.exporters.canvas import FLOOR, INK, WOOD, WOOD_EDGE, Canvas, path_data
from trackcarver.exporters.pages import render
from trackcarver.exporters.perspective import perspective_svg
from trackcarver.messages.message import Length, Message, Size
from trackcarver.messages.units import EIGHTH_INCH
from trackcarver.messages.wording import Wording
from trackcarver.track.blocks import column_name
from trackcarver.workshop.operations import Bit
from trackcarver.workshop.setups import Setup
from trackcarver.workshop.solids import Solid

_SCALE = 1 / 14  # of a shop sheet on the page
_WIDEST_PART = 88  # mm on the page
_TEXT = 3.8  # mm, which is a little over 10 pt
_MEASURING = Message(
    "Choose flat sheets and measure their real thickness. Then make the files again, and give that "
    "of the wood as {--thickness} and that of the lid as {--lid-thickness}."
)
_ROUTING = (
    "A {bit} flat end mill. A down-cut spiral presses thin sheet to the bed and leaves it clean.",
    "Short screws and double-sided tape, to hold each blank to the spoilboard.",
    "A flush-cutting saw, for the tabs.",
)


def shopping_list(shopping: Shopping, bit: Bit | None, wording: Wording) -> str:
    """Give the HTML of shopping.html. `bit` is None for a job that is cut on a laser."""
    purchases = [
        {
            "goods": wording(purchase.goods) + _sold_as(purchase, wording),
            "blanks": [
                (_letter(index), blank.name, _on_a_tape(blank.size, wording))
                for index, blank in enumerate(purchase.blanks)
            ],
            "layouts": {
                name: [_sheet_svg(purchase, SHOP_SHEETS[name], sheet) for sheet in sheets]
                for name, sheets in purchase.layouts.items()
            },
        }
        for purchase in shopping.purchases
    ]
    for_a_router = [Message(each, bit=Length(bit.diameter)) for each in _ROUTING] if bit else []
    return render(
        "shopping.html",
        summary=wording(shopping.summary),
        measuring=wording(_MEASURING),
        purchases=purchases,
        hardware=[wording(item) for item in (*shopping.hardware, *for_a_router)],
        kerf=wording(Length(SAW_KERF)),
    )


def _letter(index: int) -> str:
    return column_name(index).lower()


def _sold_as(purchase: Purchase, wording: Wording) -> str:
    """In inches, the thickness that a shop calls this sheet: the eighth above the real one."""
    thickness = purchase.blanks[0].stock.thickness
    nominal = math.ceil(thickness / EIGHTH_INCH - 0.02) * EIGHTH_INCH
    is_near = 0.01 < nominal - thickness < 0.2 * nominal
    return f", sold as {wording(Length(nominal))}" if wording.units == "in" and is_near else ""


def _on_a_tape(size: Extent, wording: Wording) -> str:
    """Word a size, in inches to the nearest 1/32, which is close enough for a sawn piece."""
    mark = EIGHTH_INCH / 4
    sides = [round(side / mark) * mark for side in size] if wording.units == "in" else size
    return wording(Size(*sides))


def _sheet_svg(purchase: Purchase, sheet: Extent, placed: Sequence[Placed]) -> str:
    """A shop sheet at its printed size, with each blank's name, or its letter if it is small."""
    width, height = (side * _SCALE for side in sheet)
    canvas = Canvas(width + 1, height + 1, -0.5, -0.5)
    drawing = canvas.add("g", stroke=WOOD_EDGE, stroke_width=0.25)
    labels = canvas.add("g", fill=INK, font_size=_TEXT, text_anchor="middle")
    canvas.add("rect", drawing, width=width, height=height, fill=FLOOR)
    for each in placed:
        left, top, right, bottom = (float(edge * _SCALE) for edge in each.box)
        canvas.add(
            "rect", drawing, x=left, y=top, width=right - left, height=bottom - top, fill=WOOD
        )
        letter, name = _letter(each.index), purchase.blanks[each.index].name
        text = name if right - left > 0.6 * _TEXT * (len(name) + 1) else letter
        canvas.add("text", labels, text, x=(left + right) / 2, y=(top + bottom) / 2 + _TEXT / 3)
    return canvas.text()


def assembly_steps(
    setups: Sequence[Setup],
    steps: Sequence[Message],
    pictures: Sequence[Sequence[Solid]],
    wording: Wording,
) -> str:
    """Give the HTML of assembly.html. `pictures` has the solids, if any, that each step shows."""
    rows = [
        (wording(step), perspective_svg(solids, title=f"Step {number}") if solids else "")
        for number, (step, solids) in enumerate(zip(steps, pictures, strict=True), 1)
    ]
    counts = Counter(part.name for setup in setups for part in setup.parts)
    # A part is whole in the first picture that has it, and is drawn there as it stands.
    outlines = {solid.name: solid.outline for solids in pictures[::-1] for solid in solids}
    widths = {name: np.ptp(outlines[name].bounds[::2]) for name in counts if name in outlines}
    scale = _WIDEST_PART / max(widths.values())
    # The pieces of a long part, such as "rail 1" and "rail 2", stay side by side and in order.
    pieces = defaultdict[str, list[str]](list)
    for name in sorted(widths, key=lambda name: (len(name), name)):
        pieces[name.rstrip(" 0123456789")].append(name)
    parts = [
        (name, counts[name], _part_svg(outlines[name], scale))
        for names in sorted(pieces.values(), key=lambda names: -sum(map(widths.__getitem__, names)))
        for name in names
    ]
    return render("assembly.html", parts=parts, steps=rows)


def _part_svg(outline: shapely.Polygon, scale: float) -> str:
    left, bottom, right, top = (float(edge * scale) for edge in outline.bounds)
    canvas = Canvas(right - left + 1, top - bottom + 1, left - 0.5, -0.5)
    rings = (shapely.get_coordinates(ring) * scale for ring in shapely.get_rings(outline))
    data = path_data(rings, top, closed=True)
    canvas.add("path", d=data, fill=WOOD, fill_rule="evenodd", stroke=WOOD_EDGE, stroke_width=0.2)
    return canvas.text()
