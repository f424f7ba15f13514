"""The Party tab: the heroes, the end of a fight, aid and daily care."""
