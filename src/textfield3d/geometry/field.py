"""What a dataset and a generator must agree on. A field fills the cube from -0.5 to 0.5."""

SDF_LIMIT = 0.0625  # Distances are clamped here.
PARTS = 8  # An object's colour at a point is a blend of this many palette colours.
