"""Works out the odds under best play. Returns data and prints nothing."""
