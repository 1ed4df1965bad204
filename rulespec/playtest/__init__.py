"""Many bot games, and what they show. Everything here returns data and prints nothing."""
