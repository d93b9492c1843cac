"""Draws the README's picture: `python docs/images/contract.py`."""

from pathlib import Path

import paretomenus as pm

# The paper gives only the learner's payoffs. These for the optimizer tell the three menus apart.
game = pm.read_game("contract").against([[0, 3, 1], [3, 0, 2]])
menus = pm.no_swap_regret_menu(game), pm.mean_based_menu(game), pm.no_regret_menu(game)

figure = pm.new_figure(panels=2, width=4.9, height=4.6)
left, right = figure.axes
pm.plot_menus(*menus, axes=left)
pm.plot_trajectory(game, pm.exploit(game).trajectory, axes=right)
left.set_title("Three menus of game (4)", fontsize=11)
right.set_title("The optimizer's play against a mean-based learner", fontsize=11)
pm.save_figure(figure, Path(__file__).with_suffix(".png"))
