"""Concept questions: banks kept as data, and the family that draws from one."""
