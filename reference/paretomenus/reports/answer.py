"""The answer that a game's page opens with. It claims only what the sections below it found."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from paretomenus.display.blocks import Block, Heading, Note, Text, speller
from paretomenus.games.game import Game
from paretomenus.games.tree_game import TreeGame
from paretomenus.games.values import Outcome, zero_sum
from paretomenus.menus.design import Design
from paretomenus.menus.dominance import Relation

NSR, MB, NR = "M_NSR", "M_MB", "M_NR"
WHICH = Heading("Which kind of learner suits this game?")
AGAINST_WHOM = Heading("Against whom?")
TO_LOSE = Heading("What does a mean-based learner stand to lose?")

LEARNERS = {
    NSR: "a no-swap-regret learner that concedes all of M_NSR",
    MB: "a mean-based learner that concedes only M_MB",
    "M_linear": "a no-linear-regret learner that concedes all of M_linear",
    "M_trigger": "a no-trigger-regret learner that concedes all of M_trigger",
    NR: "a no-regret learner that concedes all of M_NR",
}
"""Learners of one kind may have different menus, so each sentence says which it is about."""
OPTIMAL = "no other learner earns as much against every optimizer, and more against some"
BEATEN = "some other learner never earns less, and against some optimizer earns more"
RELATIONS: Mapping[Relation, str] = {
    "incomparable": "{} earns more against some optimizers, and less against others, than {}",
    "dominates": "{} earns more against some optimizers, and less against none, than {}",
    "dominated": "{} earns less against some optimizers, and more against none, than {}",
    "equal": "{} earns the same against every optimizer as {}",
}


@dataclass
class Findings:
    """What the sections of a page have found, by the name of the menu. The rest was left out."""

    game: Game
    meets_assumptions: bool = False
    has_weak_actions: bool | None = None
    optimal: dict[str, bool | None] = field(default_factory=dict)
    choices: dict[str, Outcome] = field(default_factory=dict)
    """What the game's own optimizer picks. For M_MB it may be only the best that was found."""
    mean_based_upper: Fraction | None = None
    """The most that this optimizer can earn on M_MB."""
    relations: dict[str, Relation] = field(default_factory=dict)
    """How M_NSR stands to each of the others."""
    witnessed: tuple[Fraction, Fraction] | None = None
    """The learner's payoff on M_NSR, and its lower one on M_MB, against some optimizer."""
    designed: Design | None = None

    def learner(self, menu: str) -> str:
        if menu == NSR and self.has_weak_actions is False:
            return "a no-swap-regret learner"  # All have the same menu, by Theorem 3.9.
        if menu == NSR and self.game.is_tree:
            return LEARNERS[NSR].replace("no-swap", "no-profile-swap")
        return LEARNERS[menu]

    @cached_property
    def floor(self) -> Fraction:
        return zero_sum(self.game).value

    @cached_property
    def spelt(self) -> dict[Fraction, str]:
        """Every figure of the answer, in one style. Ask for it once all has been found."""
        numbers = [self.floor, *(self.witnessed or ())]
        numbers += [own.learner for own in self.choices.values()]
        numbers += [self.designed.learner] if self.designed else []
        if NSR in self.choices and MB in self.choices:
            safe, steered = self.choices[NSR], self.choices[MB]
            numbers += [safe.optimizer, steered.optimizer, safe.learner - steered.learner]
        if self.mean_based_upper is not None:
            numbers.append(self.mean_based_upper)
        return _spelt(*numbers)

    def is_settled(self, menu: str) -> bool:
        """Whether the choice is exact. One that is best in all of M_NR is best in M_MB too."""
        choice, outer = self.choices[menu], self.choices.get(NR)
        return choice.complete or (
            outer is not None
            and (choice.optimizer, choice.learner) == (outer.optimizer, outer.learner)
        )


def describe_answer(found: Findings) -> Iterator[Block]:
    if isinstance(game := found.game, TreeGame):
        yield Text(f"The learner is “{game.tree.players[game.tree.learner == 'column']}”.")
    yield from (WHICH, _paragraph(*_which(found)))
    yield from (AGAINST_WHOM, _paragraph(*_this_optimizer(found)))
    yield _paragraph(*_other_optimizers(found))
    yield from (TO_LOSE, _paragraph(*_mean_based_loss(found)))
    caveat = (
        "A learner concedes a set of average plays, its menu, if an optimizer can steer it to any "
        "of them. M_NR holds all those without regret; the last section explains each symbol. "
        "Payoffs are per round, in the long run. The optimizer knows the learner's algorithm and "
        "plays its best against it, and of equally good plays takes the one that pays the learner "
        "most."
    )
    if game.is_tree:
        caveat += " An optimizer may have any payoff matrix, not only payoffs at the leaves."
    if MB in found.choices or found.witnessed:
        caveat += " M_MB is what every mean-based learner concedes. A particular one may concede"
        caveat += " more, and then earn more or less than this."
        if found.has_weak_actions:
            caveat += " M_MB assumes that the learner's own ties go the optimizer's way."
    yield Note(caveat)


def _which(found: Findings) -> Iterator[str]:
    optimal, dominated, undecided = (
        [found.learner(menu) for menu, own in found.optimal.items() if own is verdict]
        for verdict in (True, False, None)
    )
    if not found.optimal:
        yield "this page does not decide that, as the game is too large for it. Try `pareto`"
    elif found.meets_assumptions and found.optimal.get(NR):
        # The worst points of every no-regret menu then lie between those of M_NSR and of M_NR.
        yield "if the optimizer is unknown, any no-regret learner, with or without swap regret"
        yield f"each is Pareto-optimal here: {OPTIMAL}"
        return
    elif len(optimal) == len(found.optimal) > 2:
        yield "if the optimizer is unknown, any of the kinds under Menus, with the menu given there"
        yield f"each is Pareto-optimal here: {OPTIMAL}"
    elif optimal:
        yield f"if the optimizer is unknown, {optimal[0]}"
        yield f"it is Pareto-optimal here: {OPTIMAL}"
        yield from (f"so is {other}" for other in optimal[1:])
    elif not undecided:
        yield "none of the kinds on this page, if it concedes the whole of its menu"
        yield f"for each, {BEATEN}"
        yield "the command `design` builds a no-regret menu that is Pareto-optimal"
        return
    if dominated:
        yield f"{dominated[0]} is not Pareto-optimal"
        yield from (f"nor is {other}" for other in dominated[1:])
        yield f"for each, {BEATEN}" if dominated[1:] else BEATEN
    if undecided:
        yield f"the question is undecided for {' and for '.join(undecided)}"


def _this_optimizer(found: Findings) -> Iterator[str]:
    if not found.game.optimizer:
        yield "the optimizer's payoffs were not given; `--optimizer FILE` adds them"
        return
    earned = {menu: own.learner for menu, own in found.choices.items() if found.is_settled(menu)}
    if not earned:
        yield "what each learner earns against this game's optimizer is left out. Try `value`"
        return
    designed = [found.designed.learner] if found.designed else []
    spelt = found.spelt
    ranked = sorted(earned, key=lambda menu: -earned[menu])
    opening = "against this game's optimizer, "
    if len(earned) == len(found.choices) > 2 and earned[ranked[0]] == earned[ranked[-1]]:
        yield f"{opening}all the kinds under Menus earn the same, {spelt[earned[ranked[0]]]}"
    else:
        for payoff, menus in groupby(ranked, earned.__getitem__):
            first, *others = map(found.learner, menus)
            yield f"{opening}{first} earns {spelt[payoff]}"
            yield from (f"so does {other}" for other in others)
            opening = ""
    if found.designed and found.designed.learner > max(earned.values()):
        most = spelt[designed[0]]
        yield f"a no-regret learner that `design` makes for this optimizer earns more, {most}"
    elif found.designed and found.designed.is_best:
        yield f"no no-regret learner earns more than {spelt[designed[0]]} against it"


def _other_optimizers(found: Findings) -> Iterator[str]:
    if not found.relations:
        yield "how the kinds compare over all optimizers is left out. Try `compare`"
    for relation, sentence in RELATIONS.items():
        if others := [found.learner(m) for m, own in found.relations.items() if own == relation]:
            yield sentence.format(found.learner(NSR), others[0])
            if others[1:]:
                yield f"it compares in the same way with {', and with '.join(others[1:])}"


def _mean_based_loss(found: Findings) -> Iterator[str]:
    game = found.game
    if game.is_tree:
        yield "that is left out, as M_MB is computed only for games in normal form"
    elif "equal" in (found.relations.get(MB), found.relations.get(NR)):  # M_MB lies between them.
        yield f"nothing: {LEARNERS[MB]} always earns what {found.learner(NSR)} does"
    else:
        is_known = MB in found.choices and NSR in found.choices
        if is_known:
            yield from _loss_to_this_optimizer(found)
        if found.witnessed and not (is_known and _is_sure_loss(found)):
            more, less = (found.spelt[payoff] for payoff in found.witnessed)
            yield (
                f"{'another' if is_known else 'one'} optimizer, shown under Dominance, gains by "
                f"steering a mean-based learner to earn {less}, where {found.learner(NSR)} "
                f"earns {more}"
            )
        elif not is_known:
            yield "this page does not settle that. `exploit` bounds it for a given optimizer"
    yield (
        f"whoever the optimizer is, a learner without regret, such as {_example(game)}, earns at "
        f"least the zero-sum value, {found.spelt[found.floor]}"
    )


def _is_sure_loss(found: Findings) -> bool:
    return found.is_settled(MB) and found.choices[MB].learner < found.choices[NSR].learner


def _loss_to_this_optimizer(found: Findings) -> Iterator[str]:
    safe, steered, upper = found.choices[NSR], found.choices[MB], found.mean_based_upper
    loss, is_exact = safe.learner - steered.learner, found.is_settled(MB)
    spelt = found.spelt
    beside = f"where {found.learner(NSR)} earns {spelt[safe.learner]}"
    earns, takes = spelt[steered.learner], spelt[steered.optimizer]
    stackelberg = f"its Stackelberg value of {spelt[safe.optimizer]}"
    if not is_exact and upper != steered.optimizer:
        yield "against this game's optimizer, that is not settled"
        yield f"the best schedule found leaves a mean-based learner {earns}, {beside}"
        most = "" if upper is None else f"; none earns more than {spelt[upper]} on M_MB"
        yield f"it earns the optimizer {takes}, beside {stackelberg}{most}"
        return
    # With the optimizer's payoff exact, a tie that was not found can only help the learner.
    at_most, at_least = ("", "") if is_exact else ("at most ", "at least ")
    amount = f"{at_most}{spelt[loss]} a round" if loss > 0 else "nothing"
    yield f"against this game's optimizer, {amount}"
    yield f"if it concedes only M_MB it earns {at_least}{earns}, {beside}"
    if steered.optimizer > safe.optimizer:
        yield f"the optimizer then earns {takes}, more than {stackelberg}"
    else:
        yield f"the optimizer then earns no more than {stackelberg}"


def _example(game: Game) -> str:
    return "CFR" if game.is_tree else "Hedge"


def _spelt(*numbers: Fraction) -> dict[Fraction, str]:
    spell = speller(numbers)
    return {number: spell(number).replace("-", "−") for number in numbers}


def _paragraph(*sentences: str) -> Text:
    return Text(" ".join(f"{each[0].upper()}{each[1:]}." for each in sentences))


def describe_no_answer(why: str, welfares: Sequence[tuple[str, Fraction]] = ()) -> Iterator[Block]:
    """For a game without menus. `welfares` is the best of each kind of learner's equilibria."""
    yield WHICH
    yield _paragraph("this page does not say, nor what a mean-based learner stands to lose", why)
    if welfares:
        spelt = _spelt(*(welfare for _, welfare in welfares))
        bounds = [f"{spelt[welfare]} if none has {regret}" for regret, welfare in welfares]
        yield Heading("What can learners reach together?")
        yield _paragraph(
            "in the long run, the players' payoffs per round add up to at most "
            + "; and at most ".join(bounds)
        )
