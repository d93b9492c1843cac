"""Answer one question for each of many games, keep a journal of the answers, and sum up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from inspect import signature
from itertools import islice
from pickle import PicklingError
from random import Random
from typing import TypeAlias

from paretomenus.blackbox.loading import describe
from paretomenus.formats.read import as_matrix_game
from paretomenus.games.extensive_form import AnyGame
from paretomenus.learners.protocol import require_counts
from paretomenus.support.errors import InputError, ParetoMenusError, naming
from paretomenus.support.files import FilePath
from paretomenus.support.parallel import users_work_in_parallel
from paretomenus.sweeps.cells import WORDS, Value, as_cell, as_value
from paretomenus.sweeps.digests import digest
from paretomenus.sweeps.games import Named, OwnGames, games_of
from paretomenus.sweeps.games import random_game as random_game  # The manual gives it this name.
from paretomenus.sweeps.journal import Layout, Row, complete_table
from paretomenus.sweeps.questions import FIRST_METHOD, QUESTIONS, Question
from paretomenus.sweeps.results import ANSWER, Sweep

Function: TypeAlias = Callable[..., object]
Cells: TypeAlias = dict[str, str]

OWN_FORMAT = "sweep-2"
"""For a user's question or games. Our questions on random games have their `method` instead."""


def sweep(
    question: str | Function,
    shape: tuple[int, int] | OwnGames | None = None,
    games: OwnGames | int | None = None,
    output: FilePath | None = None,
    seed: int = 0,
    jobs: int | None = None,
    *,
    force: bool = False,
    version: str | None = None,
) -> Sweep:
    """Answer a question for so many random games of one shape, or for a list or dict of `games`.

    The question is "dominated", "exploit", or a function of a game. That returns True, False, None
    for undecided, a number or text, or a dictionary of these. If it has an argument `seed`, each
    game gives it another.

    With `output`, write a CSV, and resume from the rows in it. A file of other games, or of another
    question, is refused, or with `force` replaced. A function is known by a digest of its code and
    of what that uses, unless you give it a `version` of your own.

    >>> pm.sweep(lambda game: game.n, games=["contract", "chicken"], jobs=1).rows[0]
    {'game': 0, 'name': 'contract', 'answer': 3}
    """
    ours, name = _identified(question, version)
    swept = games_of(shape, games, seed)
    require_counts(jobs=1 if jobs is None else jobs)
    is_stock = bool(ours and swept.shape)
    asked = {"format": ours.method if ours and is_stock else OWN_FORMAT, "question": as_cell(name)}
    if output and not is_stock:
        asked["version"] = ours.method if ours else as_cell(str(version or _version_of(question)))
    keys = [*asked, *swept.columns]
    known = [ANSWER, "amount", *ours.details] if ours else []
    layout = Layout([*keys, *known], lambda index: [*asked.values(), *swept.key(index)], not ours)
    layout = replace(layout, earlier=FIRST_METHOD) if is_stock else layout
    function = question if callable(question) else partial(_our_answer, QUESTIONS[question])
    work = partial(_answer, function, _takes_seed(function), swept.shape, seed)

    def rest(kept: list[Row]) -> Iterator[Row]:
        header, first = (kept[0], len(kept) - 1) if kept else (None, 0)
        if header is None and ours:
            yield (header := layout.header)
        tasks = swept.tasks(first)
        for index, cells in enumerate(users_work_in_parallel(work, tasks, "sweeping", jobs), first):
            if header is None:
                yield (header := _header(keys, cells))
            yield [*layout.key(index), *_in_order(cells, header[len(keys) :], index)]

    try:
        lines = iter(complete_table(output, layout, rest, force) if output else rest([]))
        header = next(lines)
        rows = (dict(zip(header, line, strict=True)) for line in islice(lines, swept.count))
        return _summed_up(name, ours, swept.shape, seed, header[len(keys) :], rows)
    except PicklingError as error:
        cause = f"{name} cannot be sent to another process ({error})"
        raise InputError(f"{cause}; pass jobs=1") from None


def _identified(question: str | Function, version: str | None) -> tuple[Question | None, str]:
    """Our question, if it is one, and the name."""
    if callable(question):
        function = getattr(question, "func", question)
        return None, str(getattr(function, "__name__", type(function).__name__))
    if not isinstance(question, str) or question not in QUESTIONS:
        raise InputError(f"question: {question!r} is none of {', '.join(QUESTIONS)}, or a function")
    if version is not None:
        raise InputError("a version is for a function of your own")
    return QUESTIONS[question], question


def _version_of(question: object) -> str:
    try:
        return digest(question)
    except RecursionError:
        raise InputError("the question uses data too deep to digest; give it a version") from None


def _takes_seed(function: Function) -> bool:
    """A seed that a `partial` has fixed is left alone."""
    fixed = getattr(function, "keywords", {})
    return "seed" in signature(function).parameters and "seed" not in fixed


def _our_answer(question: Question, game: AnyGame) -> dict[str, Value]:
    verdict, amount, details = question.answer(as_matrix_game(game))
    named = dict(zip(question.details, details, strict=True))
    return {ANSWER: verdict, "amount": float(amount), **named}


def _answer(
    function: Function,
    takes_seed: bool,
    shape: tuple[int, int] | None,
    seed: int,
    task: int | Named,
) -> Cells:
    """One game's cells, by their columns. This runs in a worker."""
    if not isinstance(task, Named):
        assert shape
        task = Named(task, "", random_game(shape, seed, task))
    seeded = {"seed": int(Random(f"{seed} {task.number}").random() * 2**31)} if takes_seed else {}
    place = f"game {task.number}" + f" ({task.name})" * bool(task.name)
    with naming(place):
        try:
            found = function(task.game, **seeded)
        except (ParetoMenusError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"the question raised {describe(error)}") from error
        answers = found if isinstance(found, Mapping) else {ANSWER: found}
        if not answers or not all(isinstance(column, str) for column in answers):
            raise InputError("a dictionary of answers needs one key or more, and text for each")
        return {as_cell(column): as_cell(value) for column, value in answers.items()}


def _header(keys: Row, cells: Cells) -> Row:
    if taken := [column for column in cells if column in (*keys, "version")]:
        raise InputError(f"the sweep has its own column {taken[0]!r}; name that answer otherwise")
    return [*keys, *cells]


def _in_order(cells: Cells, columns: Row, index: int) -> Row:
    if set(cells) != set(columns):
        raise InputError(
            f"game {index}: the answers are {', '.join(cells)}, and were {', '.join(columns)} "
            "before; give each game the same ones, with None where there is no value"
        )
    return [cells[column] for column in columns]


def _summed_up(
    name: str,
    ours: Question | None,
    shape: tuple[int, int] | None,
    seed: int,
    columns: Row,
    rows: Iterable[Cells],
) -> Sweep:
    counts, amounts, kept, earlier = Counter[str | None](), [], [], 0
    names = {column: str(as_value(column)) for column in columns}
    shown = {"game": "game"} | ({} if shape else {"name": "name"}) | names
    for row in rows:
        counts[row.get(ANSWER)] += 1
        earlier += bool(ours and shape and row["format"] != ours.method)
        if ours and row[ANSWER] == WORDS[True]:
            amounts.append(float(row["amount"]))
        if not (ours and shape):
            kept.append({title: as_value(row[column]) for column, title in shown.items()})
    games, (yes, no, undecided) = counts.total(), (counts[word] for word in WORDS.values())
    interval = None
    if shape and yes + no + undecided == games:
        interval = _interval(yes, games)[0], _interval(yes + undecided, games)[1]
    answered = tuple(names.values()) if kept else ()
    return Sweep(
        name,
        shape,
        seed,
        games,
        yes,
        no,
        undecided,
        interval,
        amounts,
        ours,
        kept,
        answered,
        earlier,
    )


def _interval(successes: int, trials: int) -> tuple[float, float]:
    from scipy.stats import binomtest  # Slow to import, and workers have no use for it.

    low, high = binomtest(successes, trials).proportion_ci()
    return float(low), float(high)
