"""The kata itself: boards, rules, cases and the game. Pure: no I/O, and no other layer."""
