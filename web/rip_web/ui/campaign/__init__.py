"""The lists of a campaign's prepared fights and companions, which several screens show."""
