"""Interpreters that give a term a value: exactly, or by sampling."""
