"""Running simulated fights between taps, and showing how hard they were."""
