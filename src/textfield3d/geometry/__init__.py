"""Meshes, and the maths on them.

Conventions: right-handed, Y up, objects face +Z; triangles wind anticlockwise seen from outside; signed distances
are negative inside; UV (0, 0) is a texture's top left; colours are linear floats unless they are uint8 or named sRGB.
"""
