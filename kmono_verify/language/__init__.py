"""What a user writes. A statement runs on values, or on symbols to give its formula."""
