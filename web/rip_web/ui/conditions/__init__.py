"""How conditions are shown."""
