"""Writing end states in the shapes that the real apps save."""
