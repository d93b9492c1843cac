"""Ask one research question of many random games."""
