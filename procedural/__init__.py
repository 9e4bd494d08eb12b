"""Seeded low-poly training props, built from overlapping primitives. Y is up and fronts face +Z."""

from procedural import (
    accessories,
    birds,
    clothes,
    craft,
    creatures,
    food,
    furniture,
    household,
    instruments,
    kitchen,
    mammals,
    office,
    outdoors,
    sports,
    tools,
    toys,
    vehicles,
)
from procedural.families import FAMILIES, build

__all__ = [
    "FAMILIES",
    "accessories",
    "birds",
    "build",
    "clothes",
    "craft",
    "creatures",
    "food",
    "furniture",
    "household",
    "instruments",
    "kitchen",
    "mammals",
    "office",
    "outdoors",
    "sports",
    "tools",
    "toys",
    "vehicles",
]
