"""The kata itself: boards, rules, cases and the game. Imports no other layer."""
