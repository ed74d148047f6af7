"""Terms and values as mathematics for a reader. Nothing here decides anything."""
