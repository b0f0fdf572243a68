"""The pages to take to the machine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from trackcarver.exporters.pages import PrintedWording, render
from trackcarver.exporters.perspective import perspective_svg
from trackcarver.exporters.preview import Scene, preview_svg
from trackcarver.messages.message import Feed, Length, Load, Message, joined
from trackcarver.messages.units import MM_PER_INCH, counted
from trackcarver.posts import Written, program_units, zero_words
from trackcarver.track.grid import Floats
from trackcarver.workshop import holding
from trackcarver.workshop.dialects import DIALECTS
from trackcarver.workshop.feeds import dial_setting
from trackcarver.workshop.setups import Box, Setup, Task
from trackcarver.workshop.solids import Solid
from trackcarver.workshop.toolpath import Toolpath

_MOST_PASSES = 60  # rows in one program's table; of more passes, only some are listed

_PICTURE, _SHEET_PICTURE = 85, 120  # mm on paper; a sheet of parts needs room for their names


@dataclass(frozen=True, eq=False)
class Run:
    """One program, with all that the setup sheet says about it."""

    name: str
    task: Task
    toolpath: Toolpath
    written: Written
    times: Floats  # the seconds from Start to the end of each move


@dataclass(frozen=True)
class Board:
    """One piece of stock, and the programs that cut it in order. There may be none."""

    setup: Setup
    scene: Scene
    runs: Sequence[Run]


@dataclass(frozen=True)
class Thing:
    """The thing that is being made, as the setup sheet shows and describes it."""

    title: str
    solids: Sequence[Solid]
    wall_height: float
    warnings: Sequence[Message]
    before: Sequence[Message]  # the steps that must be known before the cutting
    after: Sequence[Message]
    is_for_animals: bool


def setup_sheet(thing: Thing, boards: Sequence[Board]) -> str:
    runs = [run for board in boards for run in board.runs]
    task = runs[0].task
    machine, wording = task.machine, PrintedWording(task.machining.units)
    deepest = max(run.task.depth for run in runs)
    return render(
        "setup.html",
        say=wording,
        thing=thing,
        picture=thing.solids and perspective_svg(thing.solids),
        machine=machine,
        dialect=DIALECTS[machine.controller],
        program_units=program_units(task.machining),
        zero=zero_words(task),
        wall_height=Length(thing.wall_height),
        air=_at_least(deepest + 5, task),
        seconds=sum(run.times[-1] * run.task.setup.copies for run in runs),
        boards=[_board(board) for board in boards],
    )


def _step(task: Task) -> float:
    """The finest mark on the user's ruler, in mm."""
    return MM_PER_INCH / 16 if task.machining.units == "in" else 1


def _at_least(length: float, task: Task) -> Length:
    return Length(math.ceil(length / _step(task)) * _step(task))


def _board(board: Board) -> dict[str, Any]:
    stock, paths = board.setup.stock, [(run.task, run.toolpath) for run in board.runs]
    strips = holding.screw_strips(stock, paths)
    room = _SHEET_PICTURE if len(board.setup.parts) > 2 else _PICTURE
    scene = replace(board.scene, clamps=list(strips.values()), printed=room)
    return {
        "setup": board.setup,
        "size": stock.size,
        "picture": board.runs and preview_svg(scene),
        "holding": board.runs and _holding(board.setup, paths, strips),
        "runs": [_run(run, before) for before, run in pairwise([None, *board.runs]) if run],
    }


def _holding(setup: Setup, paths: holding.Paths, strips: dict[str, Box]) -> list[Message]:
    """How this stock may be held down, a sentence or two for each way."""
    task = paths[0][0]
    widths = {edge: min(box[2] - box[0], box[3] - box[1]) for edge, box in strips.items()}
    step = _step(task)
    ways = [Message("No edge has room for a screw.")]
    if widths:
        each = (
            Message("{width} at the {edge}", width=Length(w // step * step), edge=e)
            for e, w in widths.items()
        )
        ways = [
            Message(
                "Sunk screws are safe in the green strips, which the bit stays off: "
                "{strips}.{holes}",
                strips=joined(each, " and "),
                holes=" Their holes will show in the finished board." * (not setup.is_cut_through),
            )
        ]
    if max(widths.values(), default=0) >= holding.COLLET_ROOM + holding.CLAMP_GRIP:
        ways.append(
            Message(
                "A clamp on top must be under {height} high. Keep it {room} back from the strip's "
                "inner edge for the collet nut, and further for a dust shoe.",
                height=Length((task.machine.clearance - holding.CLAMP_SPARE) // step * step),
                room=_at_least(holding.COLLET_ROOM, task),
            )
        )
    else:
        ways.append(Message("The bit and its nut come too near the edges for a clamp on top."))
    if edges := holding.open_edges(setup.stock, paths):
        ways.append(
            Message(
                "The bit runs out through the {edges}: keep every clamp, stop and fence {room} "
                "from there, and use double-sided tape.",
                edges=Message(
                    "{sides} edge{s}", sides=joined(edges, " and "), s="s" * (len(edges) > 1)
                ),
                room=_at_least(max(t.bit.radius for t, _ in paths) + holding.BIT_SPARE, task),
            )
        )
    else:
        ways.append(
            Message(
                "Double-sided tape is safe, and so are clamps that push from the side and stay "
                "below the top face."
            )
        )
    if setup.is_cut_through:
        ways.append(
            Message(
                "The bit goes right through, so use a spoilboard. Tape the middle down too, since "
                "a sheet that bows up loses its tabs."
            )
        )
    return ways


def _run(run: Run, before: Run | None) -> dict[str, Any]:
    task, sections = run.task, run.toolpath.sections
    tools = [operation.tool for operation in task.operations]
    passes = [
        {
            "number": number,
            "title": each.title,
            "line": line,
            "seconds": run.times[max(each.start - 1, 0)] * bool(each.start),
        }
        for number, (each, line) in enumerate(zip(sections, run.written.pass_lines, strict=True), 1)
    ]
    return {
        "name": run.name,
        "seconds": run.times[-1],
        "bit": task.bit.description,
        "operations": ", ".join(dict.fromkeys(s.operation.replace("-", " ") for s in sections)),
        "engraves": bool(task.bit.angle),
        "flutes": counted(task.bit.flutes, "flute"),
        "changes_bit": before is not None and before.task.bit != task.bit,
        "goes_on": before is not None and before.task.bit == task.bit,
        "depth": Length(task.depth),
        "rpm": task.tool.rpm,
        "dial": dial_setting(task.machine, task.tool.rpm),
        "feed": Feed(max(tool.feed for tool in tools)),
        "plunge": Feed(max(tool.plunge for tool in tools)),
        "load": (load := max(tool.load for tool in tools)) < math.inf and Load(load),
        "direction": task.tool.direction,
        "lines": run.written.text.count("\n"),
        "passes": passes[:: math.ceil(len(passes) / _MOST_PASSES)],
        "pass_count": len(passes),
    }
