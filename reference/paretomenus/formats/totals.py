"""Tell a table's actions from the totals and other calculations that people put beside them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from reprlib import Repr

from paretomenus.formats.cells import HEADING, TOTAL
from paretomenus.formats.grid import Grid, Words

MOST_CALCULATIONS = 30
_NO_ACTION = re.compile(r"(?i)prob(abilit\w+|s)?\W*|expected[ _](payoff|value|utility)\b.*")
_SUMMARY = re.compile(
    r"(?i)((over)?all|gesamt|∑|weights?|count|median|range|variance|mix|e(u|m?v)|s\.?d"
    r"|prior|belief|security[ _]level|hurwicz|laplace)\W*"
    r"|e[uv]?[\[(].*|(best|worst)[-_ ](response|reply|case).*"
    r"|(\w+\.?[ _])?(min|max)(im(um|a|in|ax))?(\W*|[ _](payoff|regret|value|gain|loss|of )\b.*)"
    r"|(expect|prob|diff|regret|weighted|average|mean|total|sum|st\.?d)"
    r"(ed|ation|\w*bilit\w+|erence|ev|s)?([\W_].*)?"
)


def actions(places: list[int], names: Words, lines: Sequence[int]) -> list[int]:
    """All places but those of calculations. All, Max or Price is one only after two other names.

    So is all that follows Max, and a name in lower case or of more words than those before it,
    if it follows an empty line or a total, or is p or q. The `lines` say where the empty ones are.
    """
    named = [k for k in places if names[k]]
    kept = [k for k in named if not (TOTAL.fullmatch(names[k]) or _NO_ACTION.fullmatch(names[k]))]
    words, gaps = [names[k] for k in kept], _after_gaps(kept, lines)
    for count in range(max(2, len(kept) - MOST_CALCULATIONS), len(kept)):
        begins = kept[count] in gaps or _is_summary(words[count]) or words[count] in ("p", "q")
        if begins and _are_unlike(words[count:], words[:count]):
            return kept[:count]
    return kept


def unnamed_actions(rows: list[int], cells: Sequence[Words], lines: Sequence[int]) -> list[int]:
    """All rows but the last, if it follows an empty line and is the only one with fractions."""
    if len(rows) < 3 or rows[-1] not in _after_gaps(rows, lines):
        return rows
    *above, last = (any(re.search(r"\d[.,/]\d|%", x) for x in cells[i]) for i in rows)
    return rows[:-1] if last and not any(above) else rows


def left_out(grid: Grid, rows: set[int], columns: set[int], top: int, left: int) -> str:
    """These rows and columns by their names or, if they have none, by their places in the file."""
    down = [(left and grid.cells[i][0], f"line {grid.lines[i]}") for i in sorted(rows)]
    across = [(top and grid.cells[0][j], f"column {grid.columns[j] + 1}") for j in sorted(columns)]
    shown = Repr()
    shown.maxlist = 2 * MOST_CALCULATIONS
    return shown.repr([name or place for name, place in (*down, *across)])[1:-1]


def _after_gaps(places: list[int], lines: Sequence[int]) -> set[int]:
    steps = {b: lines[b] - lines[a] for a, b in pairwise(places)}
    usual = min(steps.values(), default=1)
    return {k for k, step in steps.items() if step > usual}


def _is_summary(name: str) -> bool:
    return bool(_SUMMARY.fullmatch(name) or HEADING.fullmatch(name))


def _words(name: str) -> int:
    return len(re.split(r"[\s(\[:=]+", name))


def _are_unlike(after: Words, before: Words) -> bool:
    """Whether they start with the first summary, or each is a summary or in a new style."""
    is_scale = before[0] == "None" or any(map(_is_summary, before))  # None, Some, All are actions.
    if _SUMMARY.fullmatch(after[0]) and not is_scale:
        return True
    has_lower_case, longest = any(x[0].islower() for x in before), max(map(_words, before))
    return all(
        (_is_summary(x) and not is_scale)
        or (x[0].islower() and not has_lower_case)
        or _words(x) > longest
        for x in after
    )
