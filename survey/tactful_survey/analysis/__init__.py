"""What comes of the answers.

`variables` names the items and scores, `tables` makes columns and rows of them, and `formats` writes those to files.
`report` draws the report, with the tests in `statistics`.
"""
