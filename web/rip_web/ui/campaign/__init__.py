"""What several of a campaign's screens show: its scenes, the next one, and the companions."""
