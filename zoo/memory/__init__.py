"""The channel, its schedule and noise, traces and results. It needs NumPy alone."""
