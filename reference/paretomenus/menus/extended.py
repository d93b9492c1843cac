"""M_NSR or M_least with a few more profiles. Its values are found without listing vertices."""

from collections.abc import Sequence

from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.game import Game
from paretomenus.menus.least import WithActions
from paretomenus.menus.menu import Hull, Menu, hull
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.budget import in_time
from paretomenus.support.errors import InputError


class Extended(Menu):
    """The hull of some no-regret profiles and a base, which is M_NSR unless M_least is given."""

    def __init__(
        self,
        game: Game,
        added: Sequence[Matrix],
        name: str = Menu.name,
        least: WithActions | None = None,
    ) -> None:
        if not all(map(no_regret_menu(game)._holds, added)):
            raise InputError("a profile with regret cannot be added to this menu; use `hull`")
        self.game, self.name, self.least = game, name, least
        self.base = least or no_swap_regret_menu(game)
        self.between_regret_menus = self.base.between_regret_menus
        self.added = [p for p in dict.fromkeys(added) if not self.base._holds(p)]

    def _with(self, added: Sequence[Matrix]) -> "Extended":
        return Extended(self.game, added, least=self.least)

    def _without(self, profile: Matrix) -> "Extended":
        return self._with([other for other in self.added if other != profile])

    def with_vertex(self, profile: MatrixLike) -> "Extended":
        return self._with([*self.added, *hull(self.game, [profile]).points])

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        # The vertices of M_NSR are vertices of M_NR, so only an added profile can fail to be one.
        listed = self.base.list_vertices(limit)
        extreme = [profile for profile in self.added if profile not in self._without(profile)]
        return (*in_time(listed), *extreme)

    def surely_contains(self, other: Menu) -> bool:
        if isinstance(other, Extended):
            return self.base.surely_contains(other.base) and set(other.added) <= set(self.added)
        return self.base.surely_contains(other)

    def _maximize(self, *objectives: Matrix) -> Matrix:
        rivals = [self.base._maximize(*objectives), *self.added]
        return Hull(self.game, rivals)._maximize(*objectives)

    def _vertex(self, *objectives: Matrix) -> Matrix:
        """An added profile may be a mixture of two that tie with it. It is then passed over."""
        best = self._maximize(*objectives)
        if best in self.added and best in (rest := self._without(best)):
            return rest._vertex(*objectives)
        return best

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        cells, weights = self.base.add_multiple(program), program.variables(len(self.added))
        program.require((weighted_sum(flatten(self.game.mass), cells) + summed(weights)).equals(1))
        extras = zip(cells, *map(flatten, self.added), strict=True)
        return [cell + weighted_sum(entries, weights) for cell, *entries in extras]

    def _holds(self, profile: Matrix) -> bool:
        return profile in self.added or profile in self.base or super()._holds(profile)
