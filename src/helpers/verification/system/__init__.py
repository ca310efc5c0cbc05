"""The system behind `compare`: what it hears, how it scores, and how it was fitted."""
