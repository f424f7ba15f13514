"""The screens of RIP Table. Only `browser` needs a browser."""
