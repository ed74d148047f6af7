"""Reads users' tables and truth tables, and writes them back."""

lazy from .data import Data as Data
lazy from .reading import read_data as read_data
lazy from .reading import read_features as read_features
lazy from .writing import write_labels as write_labels

__all__ = [name for name in dir() if name[0].isalpha()]
