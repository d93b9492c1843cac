"""Second opinions. They follow the definitions, and share no algorithm with the reference."""
