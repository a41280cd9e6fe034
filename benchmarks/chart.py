"""The bar chart of docs/performance.md."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

_PEER_COLOUR, _OUR_COLOUR = "#9aa0a6", "#1a73e8"


def draw_chart(
    path: Path, bars: Mapping[str, Mapping[str, Sequence[float]]], titles: Sequence[str]
) -> None:
    """`bars` holds, by model and contender, one value for each title."""
    figure = Figure(figsize=(9, 1.1 * len(bars)), layout="constrained")
    grid = figure.subplots(len(bars), len(titles), sharey=True, squeeze=False)
    for row, (model, contenders) in zip(grid, bars.items(), strict=True):
        names = list(contenders)[::-1]
        colours = [_PEER_COLOUR if name.startswith("ORT") else _OUR_COLOUR for name in names]
        for column, (axes, title) in enumerate(zip(row, titles, strict=True)):
            drawn = axes.barh(names, [contenders[name][column] for name in names], color=colours)
            axes.bar_label(drawn, fmt="{:,.0f}", padding=3)
            axes.set_title(f"{model}: {title}", loc="left", fontsize=10)
            axes.set_xticks([])
            axes.margins(x=0.15)
            axes.spines[["top", "right", "bottom"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart"}):
        figure.savefig(path, metadata={"Date": None})
