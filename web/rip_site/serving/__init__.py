"""What `rip-table serve` runs: a static server, and a relay for live play."""
