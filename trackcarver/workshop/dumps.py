"""A machine profile from the settings that GRBL, grblHAL or FluidNC print for `$$`."""

import math
import re
from collections.abc import Mapping
from typing import Literal

import tomli_w

from trackcarver.files.tables import parse_toml
from trackcarver.messages.errors import InputError, shown
from trackcarver.messages.message import Feed, Length
from trackcarver.messages.notices import Notice, Notify
from trackcarver.messages.units import mm
from trackcarver.workshop.dialects import DIALECTS
from trackcarver.workshop.machines import FORMAT, machine_from

DUMP_BYTES = 1_000_000

# Senders put times, prompts and descriptions round each setting, and gSender's export is JSON.
_SETTING = re.compile(r'\$([0-9]{1,4}+)(?:[ \t]*+=|"[ \t]*+:)[ \t"]*+([^\s;("$}]*+(?: [0-9]{3})?)')
_REMARK = re.compile(r"^[ \t]*+;.*|\([^()\n]*+\)", re.MULTILINE)
_NUMBER = re.compile(r"[0-9]{1,7}(?:\.[0-9]*)?")
_RATES, _ACCELERATIONS, _TRAVELS = (110, 111, 112), (120, 121, 122), (130, 131, 132)
_NEEDED = (*_RATES, *_ACCELERATIONS, *_TRAVELS)
_DEVIATION, _FULL_SPEED, _LEAST_SPEED, _MODE, _SPIN_UP = 11, 30, 31, 32, 394
_PLANNER_BLOCKS = 398
_USED = (*_NEEDED, _DEVIATION, _FULL_SPEED, _LEAST_SPEED, _MODE, _SPIN_UP, _PLANNER_BLOCKS)
_ONLY_GRBLHAL = {341, _PLANNER_BLOCKS}
# The answer to $I has the planner's blocks and the bytes of the receive buffer: [OPT:V,15,128].
_BUFFERS = re.compile(r"\[OPT:[^,\]\n]{0,60},([0-9]{1,5}),([0-9]{1,6})\b")
_GRBLHAL_BUFFER, _SHORTEST_LINE = 1024, 6  # bytes
_FACTORY_TRAVEL, _FACTORY_RATE, _FACTORY_ACCELERATION = 200, 500, 10
_LEAST_RPM = 5000  # a smaller $30 is the top of a scale, and no speed
_SMALL_SPINDLE_RPM = 10000

Settings = Mapping[int, float]


def profile_from_dump(
    text: str,
    notify: Notify,
    name: str = "my-machine",
    spindle: Literal["manual", "gcode"] | None = None,
) -> str:
    """A profile as TOML. `spindle` is how the router is switched, which the settings do not say."""
    if len(text) > DUMP_BYTES:
        raise InputError("That is far too long for the answer to $$. Paste only that.", "machine")
    settings, numbers = _settings(text, notify)
    if mode := settings.get(_MODE):
        raise InputError(
            "$32={mode} puts the controller in {kind} mode, in which it would not run a router "
            "safely. Send $32=0 to the machine, and copy its settings again.",
            "machine",
            mode=mm(mode),
            kind="lathe" if mode == 2 else "laser",
        )
    controller = _controller(text, numbers)
    deviation = settings.get(_DEVIATION)
    lines = [
        "# Lengths are mm, feeds mm/min and accelerations mm/s^2. A list of three is X, Y, Z.",
        f"format = {FORMAT}",
        tomli_w.dumps({"name": name}).rstrip(),
        'description = "Your own machine"',
        'source = "The controller\'s answer to $$"',
        f'controller = "{controller}"',
        _travel(settings, notify),
        *_speeds(settings, notify),
        f"junction_deviation = {max(deviation, 0.001):g}"
        if deviation is not None
        else "junction_deviation = 0.01  # assumed, since there was no $11",
        *_spindle(settings, spindle, notify),
        *_look_ahead(text, settings, controller),
        "# A gentle load is assumed. If your machine has a built-in profile, copy its load_rating.",
    ]
    if _MODE not in settings:
        notify(Notice("The settings have no $32. See that the controller is not in laser mode."))
    profile = "\n".join(lines) + "\n"
    machine_from(parse_toml(profile, "The new profile"), "The new profile")
    return profile


def _settings(text: str, notify: Notify) -> tuple[Settings, set[int]]:
    """The settings that a profile uses, and the numbers of all that the text has."""
    settings: dict[int, float] = {}
    numbers, changed = set(), set()
    for digits, written in _SETTING.findall(_REMARK.sub("", text)):
        numbers.add(number := int(digits))
        if number not in _USED:
            continue
        if not _NUMBER.fullmatch(value := written.rstrip(",")):
            raise InputError(
                "${number} is {value}, which is not a number as the controller prints it, such as "
                "500.000. Copy the settings again, straight from your sender's console.",
                "machine",
                number=number,
                value=shown(value),
            )
        if settings.get(number, float(value)) != float(value):
            changed.add(number)
        settings[number] = float(value)
    for number in sorted(changed):
        template = "${number} is given more than once. The last value, {value}, is used."
        notify(Notice(template, "machine", number=number, value=mm(settings[number])))
    if missing := [f"${number}" for number in _NEEDED if number not in settings]:
        cause = f"The settings lack {', '.join(missing)}." if numbers else "No settings were found."
        raise InputError(
            f"{cause} Type $$ in your sender's console, and copy the whole answer, down to the "
            "last line. Its lines look like $110=500.000.",
            "machine",
        )
    if zero := [number for number in (*_RATES, *_ACCELERATIONS) if not settings[number]]:
        raise InputError(
            f"${zero[0]} is 0, so that axis cannot move. Correct it on the machine, and copy the "
            "settings again.",
            "machine",
        )
    return settings, numbers


def _controller(text: str, numbers: set[int]) -> str:
    """By its greeting if that was pasted too, or else by the settings that only it has or lacks."""
    if "fluidnc" in text.lower():
        return "fluidnc"
    if "grblhal" in text.lower() or numbers & _ONLY_GRBLHAL:
        return "grblhal"
    return "fluidnc" if 20 in numbers and numbers.isdisjoint([_DEVIATION, 24, 25]) else "grbl"


def _look_ahead(text: str, settings: Settings, controller: str) -> list[str]:
    """Larger buffers than the controller usually has, past which `resume` must go back."""
    found = _BUFFERS.search(text)
    blocks, buffer = map(int, found.groups()) if found else (0, 0)
    if _PLANNER_BLOCKS in settings:
        blocks, buffer = max(blocks, int(settings[_PLANNER_BLOCKS])), buffer or _GRBLHAL_BUFFER
    lines = blocks + math.ceil(buffer / _SHORTEST_LINE)
    if lines <= DIALECTS[controller].look_ahead:
        return []
    return [f"look_ahead = {lines}  # lines that the sender may run ahead of the bit"]


def _triple(settings: Settings, numbers: tuple[int, ...]) -> str:
    return f"[{', '.join(mm(settings[number]) for number in numbers)}]"


def _travel(settings: Settings, notify: Notify) -> str:
    line = f"travel = {_triple(settings, _TRAVELS)}"
    lengths = dict(zip("XYZ", (settings[number] for number in _TRAVELS), strict=True))
    untouched = [axis for axis, length in lengths.items() if length == _FACTORY_TRAVEL]
    if untouched[:2] == ["X", "Y"] or not all(lengths.values()):
        template = (
            "The travel in $130 to $132 seems never to have been set, so no travel will be "
            "checked. Measure how far each axis moves, and write that in millimetres in the "
            "profile's travel line."
        )
        notify(Notice(template, "machine", warning=True))
        return f"# The controller's travel seems never to have been set. Measure it:\n# {line}"
    if untouched:
        template = (
            "The travel in {axes} is {travel}, which is the firmware's default. Measure it, and "
            "if it differs, write it in millimetres in the profile's travel line."
        )
        axes = " and ".join(untouched)
        notify(Notice(template, "machine", warning=True, axes=axes, travel=Length(_FACTORY_TRAVEL)))
        line += f"  # unconfirmed in {axes}, which has the firmware's default"
    return line


def _speeds(settings: Settings, notify: Notify) -> list[str]:
    """The controller obeys these even if nobody set them, so they are questioned but kept."""
    if settings[110] == settings[111] == _FACTORY_RATE:
        template = (
            "The top speed in $110 and $111 is {rate}, which is the firmware's default. If your "
            "machine can go faster, set the maker's figures on it and copy the settings again."
        )
        notify(Notice(template, "machine", warning=True, rate=Feed(_FACTORY_RATE)))
    if settings[120] == settings[121] == _FACTORY_ACCELERATION:
        template = (
            "The acceleration in $120 and $121 is the firmware's default, which makes every corner "
            "slow. If the maker gives other figures, set them and copy the settings again."
        )
        notify(Notice(template, "machine", warning=True))
    return [
        f"max_feed = {_triple(settings, _RATES)}",
        f"acceleration = {_triple(settings, _ACCELERATIONS)}",
    ]


def _spindle(settings: Settings, spindle: str | None, notify: Notify) -> list[str]:
    if spindle is None:
        template = (
            "The settings do not say how the router is switched. The profile assumes a Makita "
            "that you switch by hand, so each program pauses for you."
        )
        notify(Notice(template, "machine"))
    lines = ['spindle = "gcode"']
    if spindle != "gcode":
        lines = [
            'spindle = "manual"  # assumed; "gcode" if the controller starts it and sets its speed',
            'router = "makita"  # assumed; or "dewalt" or "carbide"',
        ]
    full, least = settings.get(_FULL_SPEED, 0), settings.get(_LEAST_SPEED, 0)
    if full >= _LEAST_RPM:
        lines += [f"min_rpm = {mm(least)}"] * (1 <= least <= full) + [f"max_rpm = {mm(full)}"]
    else:
        lines += [f"full_speed_s = {mm(full)}"] * (full >= 1)
        guess = f"max_rpm = {_SMALL_SPINDLE_RPM}  # assumed; give your spindle's top speed"
        lines.append(guess if spindle == "gcode" else f'# With "gcode", also:\n# {guess}')
        if spindle == "gcode":
            template = (
                "$30 does not give the spindle's top speed in rpm, so {rpm} is assumed. Write the "
                "true one as max_rpm in the profile."
            )
            notify(Notice(template, "machine", warning=True, rpm=_SMALL_SPINDLE_RPM))
    if settings.get(_SPIN_UP, 0) > 5:
        lines.append(f"spin_up = {mm(settings[_SPIN_UP])}")
    return lines
