"""The description and the JSON record of each answer that was measured from a learner's play."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, product
from operator import itemgetter
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

import paretomenus as pm
from paretomenus.blackbox.runs import NEEDS_SEED
from paretomenus.display.blocks import Block, Name, Note, Picture, Table, Text
from paretomenus.exact.spelling import at_least, at_most, float_text
from paretomenus.exploitation.exploit import Exploitation
from paretomenus.games.game import Game
from paretomenus.measuring import goals
from paretomenus.measuring.comparison import MeasuredComparison
from paretomenus.measuring.menu import MeasuredMenu
from paretomenus.measuring.response import Response
from paretomenus.measuring.sample import KINDS, Sample
from paretomenus.measuring.trials import Reached
from paretomenus.measuring.verdict import MeasuredOptimality
from paretomenus.menus.menu import Menu
from paretomenus.reports import menus
from paretomenus.reports.games import describe_matrix

Measurement: TypeAlias = Response | MeasuredMenu | MeasuredOptimality | MeasuredComparison

CAVEAT = (
    "These are measurements at a horizon. A longer search may reach more, and no finite run "
    "settles a limit."
)
CUT_SHORT = (
    "Time ended before the search did, so another run may give another answer. Give more "
    "--seconds, or fewer --rounds."
)
PLACES = 3
PHASES_SHOWN = 10
GAINS = {
    "absent": "At this horizon no gain over the Stackelberg value was found.",
    "passing": "The gain over the Stackelberg value falls as T grows, and appears to pass.",
    "lasting": "The gain over the Stackelberg value holds as T grows, and appears to last.",
    "unclear": "These horizons do not show whether the gain over the Stackelberg value lasts.",
}
RELATIONS = {
    None: "Whether {0} or {1} dominates is undecided, as {doubt}.",
    "dominates": "{0} appears to dominate {1}: an optimizer was found against whom it leaves the "
    "learner more, and none against whom it leaves less.",
    "dominated": "{0} appears to be dominated by {1}: an optimizer was found against whom it "
    "leaves the learner less, and none against whom it leaves more.",
    "equal": "No optimizer was found against whom {0} and {1} differ.",
    "incomparable": "{0} and {1} appear incomparable.",
}
GUARANTEES = {
    "M_NSR": "Its swap regret appears to vanish, so its menu lies in M_NSR.",
    "M_NR": "Its regret appears to vanish, so its menu lies in M_NR.",
}


def describe(result: Measurement) -> Iterable[Block]:
    match result:
        case Response():
            return describe_response(result)
        case MeasuredMenu():
            return describe_menu(result)
        case MeasuredOptimality():
            return describe_optimality(result, "This learner")
        case MeasuredComparison():
            return [*describe_comparison(result), *map(Note, notes(result))]


def notes(result: MeasuredComparison | Sample) -> list[str]:
    return [CUT_SHORT] * result.was_cut_short + [CAVEAT]


def describe_response(found: Response) -> Iterator[Block]:
    """The horizons, the trend, and the schedule."""
    is_randomised = bool(found.best.seeds)
    headers = ["rounds", "optimizer", "learner", "standard error"][: 3 + is_randomised]
    rows = [(f"{each.rounds:,}", *found.payoffs(each))[: len(headers)] for each in found.horizons]
    yield Table(headers, rows, f"The best schedules found against {found.name}")
    yield Picture(lambda: pm.plot_response(found))
    yield Text(GAINS[found.gain])
    yield from _describe_schedule(found.game, found.best, "The schedule")
    yield from map(Note, notes(found.sample))


def describe_against(found: Response, exact: Exploitation, no_regret: Fraction) -> Iterator[Block]:
    """The response, beside the value of each exact menu."""
    rows = [
        ("stackelberg", exact.stackelberg, "the best commitment, and the most on M_NSR"),
        ("lower", exact.lower, "what a plan earns from every mean-based learner"),
        ("upper", exact.upper, "no schedule earns more on M_MB"),
        ("no regret", no_regret, "the most on M_NR"),
        ("against", found.optimizer, f"what {found.name} concedes in {found.rounds:,} rounds"),
    ]
    yield Table([], rows, sentences=True)
    yield from describe_response(found)
    if exact.was_cut_short and not exact.is_closed:
        yield Note(
            "The search began from the plan that was in hand when the bracket's time ended, so "
            "another run may give another answer."
        )


def response_record(found: Response) -> dict[str, object]:
    return {
        "name": found.name,
        **_averages(found, found.best),
        **_schedule_record(found.best),
        "gain": found.gain,
        "horizons": [_averages(found, each) for each in found.horizons],
        "cut_short": found.was_cut_short,
    }


def describe_value(found: Response) -> Iterator[Block]:
    chosen = found.sample.choice(found.game.optimizer_payoffs())
    optimizer, learner, _ = found.payoffs(chosen)
    facts = [
        ("optimizer", optimizer),
        ("learner", learner),
        ("profile", _profile(found.game, chosen)),
    ]
    yield Table([], [("menu", f"of {found.name}, measured at T = {found.rounds:,}"), *facts])
    yield Picture(lambda: pm.plot_response(found))
    if chosen is not found.best:
        yield Text(
            f"Near ties go to the learner. The best schedule found earns "
            f"{float_text(found.optimizer)}, and leaves the learner {float_text(found.learner)}."
        )
    yield from _describe_schedule(found.game, chosen, "The schedule")
    yield from map(Note, notes(found.sample))


def value_record(found: Response) -> dict[str, object]:
    chosen = found.sample.choice(found.game.optimizer_payoffs())
    return {
        **_averages(found, chosen),
        "profile": chosen.profile.tolist(),
        **_schedule_record(chosen),
        "best": _averages(found, found.best),
        "complete": False,
        "upper": None,
        **_caveats(found.sample),
    }


def describe_menu(menu: MeasuredMenu) -> Iterator[Block]:
    game, (outer, gap, overshoot) = menu.game, menu.sandwich
    yield Picture(lambda: pm.plot_measured_menu(menu))
    u_learner, count = np.array(game.learner, float), len(menu.vertices)
    rows = sorted(
        (each.worth(u_learner), goals.swap_regret(u_learner, each.profile), _profile(game, each))
        for each in menu.schedules
    )
    caption = f"{count:,} {'vertex' if count == 1 else 'vertices'} of {menu}"
    alike = {words: tuple(map(_in_places(game), numbers)) for *numbers, words in rows}
    if len(alike) < count:
        caption += f", of which {len(alike):,} differ in {PLACES} decimal places"
    cells = [(*numbers, words) for words, numbers in alike.items()]
    yield Table(["learner", "swap regret", "vertex"], cells, caption)
    yield _regret_table(menu.sample, menu.distances)
    sentence = GUARANTEES.get(
        outer.name,
        "Its regret was not seen to vanish, so the outer bound is the set of all profiles.",
    )
    if gap is not None:
        sentence += (
            f" What was reached comes within {at_most(gap)} of every point there, and lies at most "
            f"{at_most(round(overshoot or 0, 9))} outside."
        )
    yield Text(sentence)
    yield from _describe_floors(menu.sample)
    yield Note("`--json` gives the schedule that reaches each vertex.")
    yield from map(Note, notes(menu.sample))


def menu_record(menu: MeasuredMenu) -> dict[str, object]:
    outer, gap, overshoot = menu.sandwich
    horizons = _horizon_records(menu.sample)
    for rung, record in enumerate(horizons):
        record["distances"] = {name: each[rung] for name, each in menu.distances.items()}
    return {
        **_caveats(menu.sample),
        "rounds": menu.horizon,
        "outer": {"name": outer.name, "gap": gap, "overshoot": overshoot},
        "horizons": horizons,
        "floors": _floors(menu.sample),
        "feasible": None,
        "offending_x": None,
        "schedules": list(map(_schedule_record, menu.schedules)),
    }


def describe_optimality(verdict: MeasuredOptimality, name: str) -> Iterator[Block]:
    game = verdict.sample.game
    yield Text(f"{name}: {verdict.label}, because {verdict.reason}.")
    yield _regret_table(verdict.sample, {})
    yield from _describe_floors(verdict.sample)
    if verdict.worst:
        caption = f"The schedule that reaches {_profile(game, verdict.worst)}"
        yield from _describe_schedule(game, verdict.worst, caption)
    if verdict.dominated_by:
        yield Text(
            "M_NSR and the profiles that were reached above U_ZS span a menu that appears to "
            "dominate it. `--json` lists that menu as dominated_by, and "
            "pm.learner_for(menu) is a learner that offers it."
        )
    yield from map(Note, notes(verdict.sample))


def optimality_record(verdict: MeasuredOptimality) -> dict[str, object]:
    return menus.optimality_record(verdict) | {
        **_caveats(verdict.sample),
        "rounds": verdict.sample.horizon,
        "worst": verdict.worst and _schedule_record(verdict.worst),
        "horizons": _horizon_records(verdict.sample),
        "floors": _floors(verdict.sample),
    }


def describe_comparison(comparison: MeasuredComparison, *compared: Menu) -> Iterator[Block]:
    names = [menu.name if isinstance(menu, MeasuredMenu) else str(menu) for menu in compared] or [
        "the first menu",
        "the second menu",
    ]
    relation = RELATIONS[comparison.relation].format(*names, doubt=comparison.doubt)
    is_early = not (comparison.relation or comparison.was_cut_short)
    advice = " More --rounds may decide it." if is_early else ""
    yield Text(
        f"At T = {comparison.horizon:,}: {relation} A difference counts if it is over "
        f"{comparison.margin:.2g}, and does not fade as T grows.{advice}"
    )
    witnesses = comparison.first_better_at, comparison.second_better_at
    for name, u, lead in zip(names, witnesses, comparison.leads, strict=True):
        if u and lead:
            game = comparison.game or Game(u)
            better, worse = map(_in_places(game), lead[:2])
            caption = (
                f"{name} gives the learner about {better} instead of {worse} against this u_O, a "
                f"lead of {at_least(lead.least)} or more"
            )
            yield from describe_matrix(u, game.rows, game.columns, caption=caption)
    if compared:
        yield Picture(lambda: pm.plot_comparison(compared[0], compared[1], comparison))


def comparison_record(comparison: MeasuredComparison) -> dict[str, object]:
    first, second = (lead and lead._asdict() for lead in comparison.leads)
    return menus.comparison_record(comparison) | {
        **_caveats(comparison),
        "doubt": comparison.doubt,
        "rounds": comparison.horizon,
        "margin": comparison.margin,
        "first_lead": first,
        "second_lead": second,
    }


def _caveats(result: MeasuredComparison | Sample) -> dict[str, object]:
    return {"measured": True, "cut_short": result.was_cut_short, "notes": notes(result)}


def _floors(sample: Sample) -> dict[str, float]:
    return {kind: goals.spread(sample.game.learner) * sample.floor(kind) for kind in KINDS}


def _describe_floors(sample: Sample) -> Iterator[Block]:
    """Each floor that was seen, and how large a one could hide under a regret that falls."""
    floors, spread = _floors(sample), goals.spread(sample.game.learner)
    last = {kind: spread * getattr(sample.regrets[-1], kind) for kind in KINDS}
    for kind in KINDS:
        if floors[kind]:
            words = kind.replace("_", " ")
            yield Text(f"Against one optimizer its {words} heads for {floors[kind]:.2g} a round.")
            break
    if vanishing := [kind for kind in KINDS if sample.vanishes(kind) and last[kind]]:
        kind = vanishing[-1]
        yield Note(
            f"No floor of {kind.replace('_', ' ')} was seen. One below {at_most(last[kind])} a "
            "round, the most that was found at the last horizon, is not ruled out."
        )


def _describe_schedule(game: Game, reached: Reached, caption: str) -> Iterator[Block]:
    """Phases that print alike are joined. A long cycle is told by the strategies in it."""
    played = zip(reached.strategies.round(PLACES).tolist(), reached.lengths, strict=True)
    phases = [
        (tuple(x), sum(rounds for _, rounds in alike))
        for x, alike in groupby(played, key=itemgetter(0))
    ]
    if len(phases) < len(reached.lengths):
        caption += f", to {PLACES} decimal places"
    turns, totals = Counter(x for x, _ in phases), Counter[tuple[float, ...]]()
    for x, rounds in phases:
        totals[x] += rounds
    counted: list[tuple[tuple[float, ...], *tuple[int, ...]]] = list(phases)
    headers, unit = ["rounds"], "phases"
    if len(phases) > max(PHASES_SHOWN, len(turns)):
        caption += f". Its {len(phases):,} phases take turns, in the order that `--json` lists"
        counted = [(x, rounds, turns[x]) for x, rounds in totals.most_common()]
        headers, unit = ["rounds in all", "phases"], "strategies"
    rows = [
        (*(f"{count:,}" for count in counts), _mixture(x, game.rows, "{name}: {weight}", ", "))
        for x, *counts in counted[:PHASES_SHOWN]
    ]
    yield Table([*headers, "optimizer plays"], rows, caption)
    if (more := len(counted) - PHASES_SHOWN) > 0:
        yield Note(f"Left out: {more:,} more {unit}, which `--json` lists.")
    if reached.ignores_seed:
        yield Note(f"These figures are one run, and no mean: {NEEDS_SEED}.")
    if seeds := reached.seeds:
        yield Note(
            f"The learner is randomised. Its figures are means over the seeds {seeds[0]} to "
            f"{seeds[-1]}, which the search did not see."
        )


def _averages(found: Response, reached: Reached) -> dict[str, object]:
    optimizer, learner, error = found.payoffs(reached)
    return {"rounds": reached.rounds, "optimizer": optimizer, "learner": learner, "error": error}


def _schedule_record(reached: Reached) -> dict[str, object]:
    return {"moves": reached.moves, "seeds": list(reached.seeds) or None}


def _horizon_records(sample: Sample) -> list[dict[str, object]]:
    """The regrets, in the game's own units."""
    spread = goals.spread(sample.game.learner)
    keys = "regret", "swap_regret", "swap_regret_at_worst", "error"
    return [
        {"rounds": row.horizon, **{key: spread * getattr(row, key) for key in keys}}
        for row in sample.regrets
    ]


def _regret_table(sample: Sample, distances: dict[str, list[float]]) -> Table:
    spread, in_places = goals.spread(sample.game.learner), _in_places(sample.game)
    headers = ["rounds", "regret", "swap regret", "at a worst point"]
    rows = [
        [
            f"{row.horizon:,}",
            *(
                in_places(spread * share)
                for share in (row.regret, row.swap_regret, row.swap_regret_at_worst)
            ),
            *(f"{each[rung]:.{PLACES}f}" for each in distances.values()),
        ]
        for rung, row in enumerate(sample.regrets)
    ]
    caption = "The most regret found, per round"
    if distances:
        caption += ", and the Hausdorff distance to each exact menu"
    return Table([*headers, *distances], rows, caption)


def _in_places(game: Game) -> Callable[[float], str]:
    """A payoff, rounded to about a ten-thousandth of the range of u_L."""
    places = PLACES + 1 - round(np.log10(goals.spread(game.learner) or 1))
    return lambda payoff: float_text(round(payoff, places), 6)


def _profile(game: Game, reached: Reached) -> str:
    pairs = [f"{row}⊗{column}" for row, column in product(game.rows, game.columns)]
    return _mixture(reached.profile.ravel(), pairs, "{weight} {name}", " + ")


def _mixture(weights: ArrayLike, names: Sequence[str], term: str, between: str) -> str:
    rounded = zip(np.round(np.asarray(weights), PLACES).tolist(), names, strict=True)
    terms = (term.format(weight=f"{w:g}", name=name) for w, name in rounded if w > 0)
    return Name(between.join(terms))
