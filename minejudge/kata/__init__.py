"""The kata itself: boards, rules, cases, verdicts and known mistakes. It does no input or
output.
"""
