"""Forms made from records, what has been typed in them, and the dialogs that hold them."""
