"""The geometry of the chart and the map, and texts cut at their highlights."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from categorizer.discovery.proposal import MapPoint
from taxocrawl.operations.highlighting import Mark
from taxocrawl.operations.trends import Totals
from taxonomy.graph import ROOT

COLOURS = 5  # the style sheet's classes c0 to c4
_STEPS = 4  # between a chart's grid lines


class Column(NamedTuple):
    x: float
    width: float
    totals: Totals


class Chart(NamedTuple):
    """In a box of 100 by 100."""

    pages: str  # the points of a polyline
    labelled: str
    columns: list[Column]
    levels: list[int]  # from the top down
    times: list[float]


def chart(totals: Sequence[Totals]) -> Chart:
    start, span = totals[0].at, max(totals[-1].at - totals[0].at, 1e-3)
    step = max(*(point.pages for point in totals), _STEPS) / _STEPS
    unit = 10 ** max(floor(log10(step / 2)), 0)
    step = ceil(step / unit) * unit
    xs = [round(100 * (point.at - start) / span, 2) for point in totals[:-1]] + [100.0]
    columns = [Column(x, after - x, point) for x, after, point in zip(xs, [*xs[1:], 100], totals, strict=True)]

    def line(counts: list[int]) -> str:
        """Samples are taken only when something changes, so each count holds until the next."""
        ys = [round(100 - 100 * count / (step * _STEPS), 2) for count in counts]
        return " ".join(f"{x},{y} {x + width:.2f},{y}" for (x, width, _), y in zip(columns, ys, strict=True))

    lines = line([point.pages for point in totals]), line([point.labelled for point in totals])
    return Chart(*lines, columns, [step * n for n in range(_STEPS, -1, -1)], [start, start + span / 2])


def map_colours(points: Sequence[MapPoint]) -> dict[str, int]:
    """A colour for each of the commonest neighbouring categories."""
    counts = Counter(point.category for point in points if point.category not in ("", ROOT))
    return {category: n for n, (category, _) in enumerate(counts.most_common(COLOURS))}


def highlighted(text: str, marks: Sequence[Sequence[Mark]]) -> list[tuple[str, int | None]]:
    """Pieces of the text, each with the colour of the list that marks it. Of marks that overlap, the first stays."""
    pieces: list[tuple[str, int | None]] = []
    done = 0
    for start, which, end in sorted((mark.start, n, mark.end) for n, own in enumerate(marks) for mark in own):
        if start >= done and end <= len(text):
            pieces += [(text[done:start], None), (text[start:end], which % COLOURS)]
            done = end
    return [*pieces, (text[done:], None)]
