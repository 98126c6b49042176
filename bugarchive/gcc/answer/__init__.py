"""The one rule for "does this GCC have this bug?". docs/answer.md explains it.

`testimony` is its input, `placing` puts the commits on GCC's history, `exposure` decides with the
help of `beginning` and `ending`, and `wording` makes an `Answer` of the result.
"""
