"""Lays out a table as lines of text. Unlike rich's tables, it never cuts a cell."""

from collections.abc import Sequence

from rich.text import Text

from sdkgen.console import out

MAX_WIDTH = 100
_GAP = "  "
_NARROWEST_WRAP = 8

Row = Sequence[str | Text]


def table_width(rows: Sequence[Row]) -> int:
    return _total(_column_widths(rows))


def table_lines(rows: Sequence[Row], sides: str, width: int, wrapped: int = 0) -> list[Text]:
    """Returns the lines of the rows, of which the first is the heading.

    `sides` aligns each column with `<` or `>`. The column at the index `wrapped` takes several
    lines if the table would be wider than `width`.
    """
    widths = _column_widths(rows)
    room = max(widths[wrapped] + width - _total(widths), _NARROWEST_WRAP)
    widths[wrapped] = min(widths[wrapped], room)
    lines = []
    for index, row in enumerate(rows):
        cells = [Text.assemble(cell) for cell in row]
        for part in cells[wrapped].wrap(out, max(widths[wrapped], 1), overflow="fold"):
            cells[wrapped] = part
            line = Text(_GAP).join(map(_padded, cells, sides, widths))
            line.rstrip()
            line.stylize("bold" if index == 0 else "")
            lines.append(line)
            cells = [Text() for _ in row]
    return lines


def heading_lines(heading: str, width: int, style: str = "bold") -> list[Text]:
    return list(Text(heading, style).wrap(out, width, overflow="fold"))


def _column_widths(rows: Sequence[Row]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(Text.assemble(cell).cell_len for cell in column) for column in columns]


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _padded(cell: Text, side: str, width: int) -> Text:
    padding = " " * (width - cell.cell_len)
    return Text.assemble(cell, padding) if side == "<" else Text.assemble(padding, cell)
