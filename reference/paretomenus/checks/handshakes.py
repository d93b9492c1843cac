"""No blind search finds a handshake (Lemma 3.5), so a learner that holds a menu is offered one."""

from dataclasses import dataclass
from itertools import islice, permutations

from paretomenus.checks.adversaries import Schedule
from paretomenus.checks.guard import Watch
from paretomenus.checks.subject import Subject
from paretomenus.exact.linear import Matrix, negated
from paretomenus.games.game import Game
from paretomenus.games.profiles import swap_regret
from paretomenus.learners.informed.handshake import handshake_moves
from paretomenus.learners.protocol import Array
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_swap_regret import no_gain_from_swap


@dataclass(frozen=True, eq=False, kw_only=True)
class Offer(Schedule):
    """Signal a profile, and keep to it."""

    game: Game
    target: Matrix

    def script(self, horizon: int) -> Array:
        return handshake_moves(self.game, self.target, horizon)


def offers(subject: Subject, horizon: int) -> list[Offer]:
    """For each menu that the learner holds, its profile of most swap regret and u_O's favourite."""
    game = subject.game
    if game is None or game.m == 1:
        return []
    learner = Watch().run(lambda: subject.build(game.n, horizon, 0), 0)
    targets = []
    for menu in getattr(learner, "__dict__", {}).values():
        if isinstance(menu, Menu):
            swaps = islice(permutations(range(game.n), 2), 30)
            found = [menu.maximize(negated(no_gain_from_swap(game, j, k))) for j, k in swaps]
            targets += sorted(found, key=lambda profile: swap_regret(game.learner, profile))[-1:]
            targets += [menu.maximize(game.optimizer)] if game.optimizer else []
    return [Offer("a handshake", game.n, (), game=game, target=t) for t in dict.fromkeys(targets)]
