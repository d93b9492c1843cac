"""Games, and the quantities that one round of play defines."""
