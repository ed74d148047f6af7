"""Checks of other people's recognisers, transforms, learners, testers, routers and models."""

lazy from .doors import conform as conform
lazy from .doors import parametrize_with_checks as parametrize_with_checks
lazy from .serving import load_target as load_target
lazy from .targets import Command as Command

__all__ = [name for name in dir() if name[0].isalpha()]
