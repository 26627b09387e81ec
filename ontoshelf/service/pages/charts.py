"""The geometry of line charts, which the templates draw as SVG."""

import datetime
import math
from collections.abc import Sequence
from dataclasses import dataclass

Point = tuple[float, float]
Tick = tuple[float, str]  # its place along the axis, and its text


@dataclass(frozen=True)
class Frame:
    width: int
    height: int
    left: int  # the margins round the plot
    right: int
    top: int
    bottom: int


FULL = Frame(500, 260, left=46, right=36, top=28, bottom=46)
SPARK = Frame(120, 32, left=2, right=2, top=3, bottom=3)


@dataclass(frozen=True)
class Plot:
    frame: Frame
    points: list[Point]
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    mark: Point | None


def ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """About five round numbers that span a range."""
    rough = max((high - low) / 5, least_step) or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    first = math.floor(low / step)
    return [round(n * step, 10) for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def plot(
    points: Sequence[Point],
    frame: Frame = FULL,
    x_ticks: Sequence[Tick] = (),
    mark: Point | None = None,
) -> Plot | None:
    """None for too few points to make a line. Unless its ticks are given, x is a count."""
    if len(points) < 2:
        return None
    xs, ys = zip(*points, strict=True)
    across = x_ticks or _written(ticks(min(xs), max(xs), least_step=1))
    up = _written(ticks(min(0, *ys), max(ys), least_step=all(y % 1 == 0 for y in ys)))

    def x(value: float) -> float:
        return _scaled(value, across[0][0], across[-1][0], frame.left, frame.width - frame.right)

    def y(value: float) -> float:
        return _scaled(value, up[0][0], up[-1][0], frame.height - frame.bottom, frame.top)

    return Plot(
        frame,
        [(x(a), y(b)) for a, b in points],
        [(x(value), text) for value, text in across],
        [(y(value), text) for value, text in up],
        mark and (x(mark[0]), y(mark[1])),
    )


def dated(points: Sequence[tuple[datetime.date, float]], frame: Frame = FULL) -> Plot | None:
    if len(points) < 2:
        return None
    first, last = points[0][0], points[-1][0]
    form = "%Y-%m" if (last - first).days > 150 else "%Y-%m-%d"
    days = [points[round((len(points) - 1) * quarter / 4)][0] for quarter in range(5)]
    x_ticks = [(day.toordinal(), f"{day:{form}}") for day in dict.fromkeys(days)]
    return plot([(day.toordinal(), value) for day, value in points], frame, x_ticks)


def _written(values: list[float]) -> list[Tick]:
    return [(value, f"{value:,.10g}") for value in values]


def _scaled(value: float, low: float, high: float, start: float, end: float) -> float:
    return round(start + (value - low) / (high - low) * (end - start), 1)
