"""The Time tab."""
