"""Aircraft and boats."""

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    CREAM,
    DARK,
    GLASS,
    GREY,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WINE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import Part, ball, box, disc, lathe, rod, slab, symmetric, tube
from procedural.vehicles import cabin


def hull(colour: str, w: float, h: float) -> Part:
    """A hull 10 long with its deck at `h`."""
    part = slab(colour, symmetric([(w * 0.85, -5), (w, -2), (w, 1.5), (w * 0.6, 3.7), (0, 5.2)]), h, "y", (0, h / 2, 0))
    part.vertices[part.vertices[:, 1] < h / 2] *= (0.6, 1, 0.85)
    return part


@family
def helicopter(r: Dice) -> Parts:
    paint = r.deal(RED, BLUE, OLIVE, YELLOW, ORANGE)
    yield ball(paint, (1.5, 1.5, r(2.4, 2.7)), (0, 2.2, 1))
    yield ball(GLASS, (1.2, 1.05, 1.5), (0, 2.5, 2.3))
    yield rod(paint, (0, 2.5, -0.6), (0, 2.9, -5.4), 0.75, 0.28)
    yield slab(paint, "-4.5,2.7 -5.5,2.4 -6,4.4 -5.4,4.4", 0.32, "x")
    yield box(DARK, (0.3, 1.9, 0.35)).ring(2, "x").turned("x", 40).at(0.28, 3.4, -5.4)
    yield rod(DARK, (0, 3.4, 0.7), (0, 4.5, 0.7), 0.35)
    yield box(DARK, (0.65, 0.3, 4.6), (0, 4.4, 2.3)).ring(r.pick(2, 3, 4, 4)).turned("y", r(20, 60)).at(0, 0, 0.7)
    yield tube(DARK, "1.4,0,-1 1.4,0,2.8 1.4,.5,3.5", 0.2).mirror()
    yield rod(DARK, (1.4, 0, 0), (0.7, 1.4, 0.2), 0.18).row(2, z=1.8).mirror()


@family
def fighter_jet(r: Dice) -> Parts:
    paint, span = r.deal(GREY, STEEL, OLIVE, NAVY, TAN), r(3.4, 4.2)
    yield lathe(paint, ".6,-4.5 .9,-2 .75,2 .45,4 .05,5.5").turned("x", 90)
    yield slab(paint, symmetric(f".5,2.2 {span},-1.8 {span},-2.6 .7,-2.5 2,-4.2 2,-4.8 .4,-4.3"), 0.3, "y")
    yield slab(paint, "-2.2,.3 -4,2.4 -4.7,2.4 -4.2,.3", 0.3, "x").turned("z", r.pick(0, -22)).mirror()
    yield ball(r.pick(GLASS, BLUE), (0.48, 0.6, 1.3), (0, 0.6, 2.2))
    yield disc(DARK, 0.55, 0.8, (0, 0, -4.7), "z")
    yield rod(WHITE, (2.5, -0.3, -2.2), (2.5, -0.3, 0.6), 0.24, 0.16).mirror()


@family
def jet_plane(r: Dice) -> Parts:
    livery, span = r.deal(*BRIGHT), r(4.4, 5.2)
    yield lathe(WHITE, ".2,-5 .8,-2.6 .8,3.4 .55,4.4 .1,5").turned("x", 90)
    yield slab(STEEL, symmetric(f".5,1.6 {span},-1.1 {span},-1.8 .5,-.8"), 0.3, "y", (0, -0.3, 0))
    yield slab(livery, symmetric(".2,-3.5 2,-4.7 2,-5.1 .2,-4.7"), 0.3, "y")
    yield slab(livery, "-2.9,.4 -4.6,2.5 -5.2,2.5 -4.7,0", 0.3, "x")
    yield disc(livery, 0.45, 1.5, (1.9, -0.7, 0.7), "z").mirror()
    yield box(NAVY, (1.62, 0.28, 0.3), (0, 0.25, -2)).row(9, z=0.6)
    yield ball(NAVY, (0.55, 0.35, 0.5), (0, 0.35, 4))


@family
def seaplane(r: Dice) -> Parts:
    paint = r.deal(YELLOW, RED, BLUE, ORANGE, TEAL)
    yield lathe(paint, ".25,-4.4 1,0 .95,2.4 .5,3.3").turned("x", 90)
    yield ball(GLASS, (0.85, 0.7, 1.2), (0, 0.6, 1.4))
    yield box(r.pick(WHITE, paint), (r(9, 10.5), 0.32, 1.8), (0, 1.25, 0.6))
    yield box(paint, (3.4, 0.3, 1), (0, 0.1, -3.9))
    yield slab(paint, "-2.9,.2 -3.9,1.9 -4.5,1.9 -4.4,0", 0.3, "x")
    yield box(DARK, (2.8, 0.4, 0.3)).turned("z", r(20, 70)).at(0, 0, 3.4)
    yield ball(STEEL, (0.55, 0.5, 2.9), (1.5, -2.1, 0.8)).mirror()
    yield rod(DARK, (0.4, -0.4, 0), (1.5, -2, 0), 0.18).row(2, z=1.8).mirror()


@family
def space_shuttle(r: Dice) -> Parts:
    span, trim = r(3.2, 3.9), r.deal(BLACK, DARK)
    wing = symmetric(f".8,2.6 1.5,-.8 {span},-3.2 {span},-4 .8,-4.2")
    yield lathe(WHITE, "1.1,-4.2 1.1,2.6 .7,4.1").turned("x", 90)
    yield ball(trim, (0.72, 0.72, 0.9), (0, 0, 4.1))
    yield slab(WHITE, wing, 0.3, "y", (0, -0.5, 0))
    yield slab(trim, wing * 1.06, 0.3, "y", (0, -0.72, 0))
    yield slab(WHITE, f"-2,.9 -4.1,{r(3, 3.6)} -4.9,3.2 -4.1,.9", 0.32, "x")
    yield ball(NAVY, (0.75, 0.4, 0.5), (0, 0.72, 3))
    yield rod(trim, (0, 0.6, -4), (0, 0.6, -5.1), 0.3, 0.55).ring(3, "z")


@family
def blimp(r: Dice) -> Parts:
    trim, w = r.deal(*BRIGHT), r(1.8, 2.2)
    yield ball(r.pick(STEEL, WHITE, CREAM), (w, w, 5))
    yield ball(trim, (w + 0.08, 0.7, 5.04))
    yield slab(trim, "-2.6,.8 -3.8,2.4 -5,2.4 -4.7,.2", 0.3, "x").ring(4, "z")
    yield box(DARK, (1, 1, 2.2), (0, -w - 0.2, 0.6), 1.2)


@family
def yacht(r: Dice) -> Parts:
    yield hull(r.deal(WHITE, NAVY, WHITE, DARK, WHITE), 1.6, 1.4)
    yield hull(TAN, 1.5, 0.3).scaled(1, 1, 0.95).at(0, 1.16, 0)
    yield from cabin(WHITE, 1.15, 1.45, 0.8, -3.2, r(2, 2.8), 1.2, 0.1, NAVY)
    yield from cabin(WHITE, 0.9, 2.5, 0.6, -2.4, 0.6, 0.8, 0.1, NAVY)
    yield rod(WHITE, (0, 3.2, -1.2), (0, 4.3, -1.7), 0.25, 0.16)


@family
def passenger_ship(r: Dice) -> Parts:
    yield hull(r.deal(NAVY, BLACK, BLUE, WINE, NAVY), 1.3, 1.4)
    for deck in range(3):
        yield box(WHITE, (2.2 - deck * 0.3, 0.65, 7 - deck * 1.1), (0, 1.65 + deck * 0.6, -0.9))
        yield box(NAVY, (2.28 - deck * 0.3, 0.27, 0.45), (0, 1.7 + deck * 0.6, deck * 0.7 - 3.7)).row(
            9 - 2 * deck, z=0.7
        )
    yield disc(r.pick(RED, YELLOW, ORANGE), 0.48, 1.3, (0, 3.7, 0.4)).row(r.pick(2, 3), z=-1.4)


@family
def kayak(r: Dice) -> Parts:
    w = r(1, 1.3)
    yield lathe(r.deal(*BRIGHT), f".15,-5 {w * 0.7},-3 {w},0 {w * 0.7},3 .15,5").turned("x", 90).scaled(1, 0.65, 1)
    yield disc(BLACK, 0.7, 0.4).scaled(1, 1, 1.7).at(0, w * 0.55, -0.2)
    angle = r(15, 40)
    for part in (disc(DARK, 0.16, 5, axis="x"), ball(YELLOW, (0.9, 0.17, 0.45), (2.7, 0, 0)).mirror()):
        yield part.turned("y", angle).at(0, w * 0.55 + 0.28, 0.3)


@small
def hot_air_balloon(r: Dice) -> Parts:
    colours = r.deal((RED, YELLOW), (BLUE, WHITE), (PURPLE, ORANGE))
    for index in range(12):
        gore = slab(colours[index % 2], "0,3 .8,3 2.7,5.6 3.3,7.5 2.8,9.3 1.5,10.3 0,10.6", 1)
        gore.vertices[:, 2] *= np.maximum(gore.vertices[:, 0], 0.2) * 0.54  # A wedge, wider away from the axis.
        yield gore.turned("y", index * 30)
    yield box(OAK, (1.5, 1.3, 1.5), (0, 0.65, 0), 1.15)
    yield rod(WALNUT, (0.7, 1.2, 0.7), (0.6, 3.3, 0.6), 0.15).mirror("xz")


@small
def jet_ski(r: Dice) -> Parts:
    paint = r.deal(YELLOW, RED, BLUE)
    yield slab(WHITE, symmetric("0,-4.5 1.8,-4.5 1.9,1.5 1.2,3.8 0,5.2"), 1.1, "y")
    yield ball(paint, (1.6, 2.2, 3), (0, 0.4, 1.5), dome=True)
    yield box(paint, (1.8, 1.2, 4), (0, 1, -1.8))
    yield ball(BLACK, (1, 0.6, 2.3), (0, 1.7, -1.7))
    yield tube(BLACK, "0,2.3,1.3 0,3.3,.7 1.5,3.4,.4", 0.25, smooth=0).mirror()
