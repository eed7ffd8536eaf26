"""Stored exams as packages for Moodle and Canvas.

`bank` gathers the variants, `fields` turns each part into boxes and menus, and `intervals` says
which numbers a box takes. `moodle` and `canvas` write those out, and `notes` says what was lost.
"""
