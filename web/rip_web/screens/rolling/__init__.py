"""The dock that asks for dice, and the dialogs that set up volleys, attacks and powers."""
