"""Blueprints, and drawing an exam from one."""
