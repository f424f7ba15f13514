"""How conditions and counters are shown."""
