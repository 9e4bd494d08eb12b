"""Mammals, wild and tame."""

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BRICK,
    BROWN,
    CREAM,
    DARK,
    GOLD,
    GREY,
    OAK,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TAN,
    WALNUT,
    WHITE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import Part, Vector, ball, disc, rod, slab, torus, tube


def eyes(x: float, y: float, z: float, size: float = 0.22) -> Part:
    return ball(BLACK, size, (x, y, z)).mirror()


def trunk(fur: str, radii: Vector, y: float, leg: float, legs: str | None = None) -> Parts:
    """A body centred at height `y` on four legs of radius `leg`."""
    x, z = radii[0] * 0.55, radii[2] * 0.55
    yield ball(fur, radii, (0, y, 0))
    yield rod(legs or fur, (x, y, z), (x, 0, z), leg * 1.25, leg, sides=8).mirror("xz")


def face(fur: str, muzzle: str, size: float, y: float, z: float, ear: float = 0.35, nose: str = BLACK) -> Parts:
    """A round head of radius `size` with round ears."""
    parts = [ball(fur, 1), ball(muzzle, (0.52, 0.42, 0.55), (0, -0.28, 0.78)), ball(nose, 0.19, (0, -0.12, 1.27))]
    parts += [eyes(0.42, 0.28, 0.8, 0.14), ball(fur, (ear, ear, 0.2), (0.72, 0.8, 0)).mirror()]
    yield from (part.scaled(size, size, size).at(0, y, z) for part in parts)


def hoofed(fur: str, w: float, y: float, neck: float, muzzle: str, ear: float = 0.6) -> Parts:
    """A body of radius `w` at height `y`, with a long head `neck` above it at z = 3.2."""
    top = y + neck
    yield from trunk(fur, (w, w * 1.1, 2.9), y, w * 0.27)
    yield disc(DARK, w * 0.33, 0.5, (w * 0.55, 0.2, 1.6)).mirror("xz")
    yield rod(fur, (0, y, 1.6), (0, top, 3), w * 0.7, 0.55)
    yield ball(fur, (0.85, 0.85, 1.3), (0, top, 3.4))
    yield ball(muzzle, 0.62, (0, top - 0.3, 4.4))
    yield rod(fur, (0.5, top + 0.3, 2.9), (1.4, top + 0.4 + ear, 2.7), 0.38, 0.2).mirror()
    yield eyes(0.68, top + 0.3, 3.8)
    yield tube(DARK, [(0, y + 0.5, -2.5), (0, y + 0.3, -3.3), (0, y - 1.3, -3.3)], 0.18, 0.28)


def sitting(fur: str, belly: str, w: float) -> Parts:
    yield ball(fur, (w, 2.7, 2), (0, 2.7, 0))
    yield ball(belly, (1.5, 1.8, 1), (0, 2.6, 1.2))
    yield rod(fur, (1, 0.9, 0.5), (2.2, 0.9, 2.7), 0.9).mirror()
    yield ball(belly, (0.75, 0.85, 0.35), (2.2, 0.95, 2.8)).mirror()
    yield rod(fur, (1.4, 4.2, 0), (3.1, 3.2, 1.2), 0.75).mirror()
    yield ball(fur, 0.8, (3.1, 3.2, 1.2)).mirror()


@family
def camel(r: Dice) -> Parts:
    fur = r.deal(TAN, OAK, TAN, GOLD)
    yield from trunk(fur, (1.4, 1.4, 2.9), 4.4, 0.38)
    yield ball(fur, (0.95, 1.5, 1.05), (0, 5.6, r.deal(0, 1.1, 1.1))).mirror("z")
    yield tube(fur, "0,4.5,2 0,4.2,4 0,7,4.2", 0.85, 0.5)
    yield ball(fur, (0.65, 0.65, 1.2), (0, 7.1, 4.7))
    yield ball(BROWN, 0.28, (0.5, 7.6, 4.1)).mirror()
    yield eyes(0.52, 7.35, 4.9, 0.16)
    yield rod(BROWN, (0, 4.8, -2.7), (0, 2.9, -3.2), 0.2)


@family
def goat(r: Dice) -> Parts:
    fur = r.deal(WHITE, STEEL, OAK, CREAM, BROWN)
    yield from trunk(fur, (1.4, 1.5, 2.8), r(3.3, 3.7), 0.38)
    yield rod(fur, (0, 3.7, 1.8), (0, 5.8, 3), 0.95, 0.65)
    yield tube(fur, "0,6.1,2.5 0,5.9,3.4 0,5.3,4.7", 0.7, 0.85, 0.45, smooth=0)
    yield tube(DARK, f".4,6.4,3.1 .5,7.8,2.8 .7,{r(7.2, 8)},1.5", 0.3, 0.15).mirror()
    yield ball(fur, (0.7, 0.25, 0.35), (1.1, 6.1, 2.8)).mirror()
    yield rod(GREY, (0, 5.2, 4.2), (0, 4, 4.1), 0.35, 0.14)
    yield rod(fur, (0, 4, -2.4), (0, 5, -3.1), 0.4, 0.18)
    yield eyes(0.66, 6.05, 3.7, 0.18)


@family
def giant_panda(r: Dice) -> Parts:
    yield from trunk(WHITE, (2.1, 2.1, r(3, 3.4)), 3.4, 0.85, BLACK)
    yield ball(BLACK, (2.15, 2.15, 1.3), (0, 3.45, 1.3))
    yield ball(WHITE, (1.8, 1.6, 1.6), (0, 4.4, 3.5))
    yield ball(WHITE, 0.8, (0, 3.9, 4.8))
    yield ball(BLACK, 0.32, (0, 4.1, 5.5))
    yield eyes(0.75, 4.7, 4.62, 0.5)
    yield eyes(1.3, 5.8, 3.3, r(0.55, 0.7))


@family
def hippopotamus(r: Dice) -> Parts:
    skin = r.deal(GREY, "#8d7f96", "#7c7078")
    yield from trunk(skin, (2.2, 2, r(3.2, 3.6)), 2.9, 0.75)
    yield ball(skin, 1.5, (0, 3.5, 3.3))
    yield ball(r.pick(skin, "#b3959c"), (1.6, 1.25, 1.4), (0, 2.9, 4.7))
    yield ball(skin, 0.42, (0.95, 4.85, 2.9)).mirror()
    yield eyes(0.8, 4.45, 4)
    yield eyes(0.6, 3.85, 5.3)


@family
def rhinoceros(r: Dice) -> Parts:
    skin = r.deal(GREY, STEEL, "#8a8074")
    yield from trunk(skin, (1.9, 1.9, 3.3), r(2.9, 3.3), 0.68)
    yield tube(skin, "0,3.6,2 0,3.3,3.7 0,2.6,5.4", 1.4, 1.25, 0.8, smooth=0)
    yield tube(CREAM, f"0,3.1,5 0,4.2,5.6 0,{r(4.8, 5.6)},5.5", 0.55, 0.12)
    yield rod(CREAM, (0, 3.8, 4.2), (0, 4.9, 4.4), 0.4, 0.12)
    yield ball(skin, (0.35, 0.7, 0.3), (0.9, 4.8, 2.9)).mirror()
    yield eyes(1.05, 3.5, 4.1)


@family
def mammoth(r: Dice) -> Parts:
    fur = r.deal(BROWN, WALNUT, OAK)
    yield from trunk(fur, (2.1, 2.3, 3.1), 4.1, 0.85)
    yield ball(fur, (1.6, 1.9, 1.6), (0, 5.6, 2.7))
    yield ball(fur, (0.8, 1.1, 0.35), (1.8, 5.5, 2.3)).mirror()
    yield tube(fur, "0,5.3,3.7 0,4,4.9 0,1.6,4.6 0,1.2,5.5", 0.8, 0.35)
    yield tube(CREAM, f".9,4.6,3.5 1.5,2.9,4.8 1.7,3.4,6.5 1.1,{r(4.6, 5.5)},6.6", 0.38, 0.18).mirror()
    yield eyes(0.9, 6, 3.9)


@family
def gorilla(r: Dice) -> Parts:
    fur, w = r.deal(BLACK, DARK, WALNUT), r(2.6, 3)
    yield ball(fur, (2.4, 3, 2)).turned("x", 35).at(0, 4.5, 0)
    yield tube(fur, f"1.7,6,1.2 {w + 0.4},3.5,1.6 {w},.3,2.5", 1.15, 0.8).mirror()
    yield tube(fur, "1.2,3.2,-1.2 1.7,1.8,-.4 1.6,0,-1.2", 1.1, 0.8).mirror()
    yield ball(fur, (1.3, 1.6, 1.4), (0, 7.3, 2.1))
    yield ball(GREY, (0.95, 1.05, 0.8), (0, 7, 3))
    yield ball(GREY, (1.5, 1.4, 0.8), (0, 4.7, 1.7))
    yield eyes(0.4, 7.45, 3.6)


@family
def squirrel(r: Dice) -> Parts:
    fur = r.deal(BRICK, GREY, OAK, BROWN, ORANGE)
    yield ball(fur, (1.5, 2.3, 1.6), (0, 2.5, 0.6))
    yield ball(CREAM, (1, 1.6, 0.9), (0, 2.6, 1.5))
    yield ball(fur, (1.15, 1.1, 1.5), (0, 5.3, 1.5))
    yield rod(fur, (0.6, 5.9, 1), (0.8, 7.2, 0.9), 0.45, 0.12).mirror()
    yield ball(fur, (0.7, 1.1, 1.5), (1.2, 1, 0.8)).mirror()
    yield rod(fur, (1.1, 3.7, 1.2), (0.4, 3.3, 2.8), 0.35).mirror()
    yield tube(fur, "0,1,-.4 0,1.5,-2.6 0,5,-1.8 0,7.6,-2.4 0,6.5,-4.2", 0.6, 1.2, r(1.2, 1.5), 0.4, smooth=2)
    yield eyes(0.75, 5.6, 2.3)


@small
def elephant(r: Dice) -> Parts:
    skin = r.deal(GREY, STEEL, GREY)
    yield from trunk(skin, (2.3, 2.3, 3.3), 4.2, 0.85)
    yield ball(skin, 1.8, (0, 5.2, 3.4))
    yield ball(skin, (1.5, r(1.7, 2.1), 0.3), (2.3, 5.1, 0)).turned("y", 15).at(0, 0, 3.4).mirror()
    yield tube(skin, "0,5,4.5 0,4.2,5.8 " + r.deal("0,1.8,5.6 0,1,6.3", "0,4.5,7 0,7,7.2", "0,2,6 0,2.6,7.2"), 0.9, 0.4)
    yield tube(WHITE, ".9,4.3,4.4 1.2,3.3,5.2 1.3,3.7,6.4", 0.35, 0.15).mirror()
    yield eyes(1, 5.7, 4.7, 0.25)
    yield rod(DARK, (0, 4.8, -3.1), (0, 2.6, -3.7), 0.2)


@small
def giraffe(r: Dice) -> Parts:
    neck = r(5, 6)
    yield from hoofed(r.deal(GOLD, YELLOW, TAN), 1.4, 4.6, neck, BROWN)
    yield rod(BROWN, (0.35, 5 + neck, 3.2), (0.4, 6.3 + neck, 3), 0.2, 0.27).mirror()
    for x, y, z in ((1.15, 4.9, 0), (0.9, 4.6, 1.5), (0.9, 4.7, -1.5), (0.5, 5.7, -0.7), (1, 3.9, -0.6)):
        yield ball(BROWN, (0.4, 0.45, 0.55), (x, y, z)).mirror()
    yield ball(BROWN, (0.35, 0.42, 0.45), (0.6, 6.2, 2)).row(3, -0.09, neck * 0.21, 0.3).mirror()


@small
def lion(r: Dice) -> Parts:
    fur = r.deal(GOLD, TAN, TAN)
    yield from trunk(fur, (1.5, 1.5, 3.1), 3, 0.58)
    yield ball(r.deal(BROWN, BRICK, WALNUT), (0.9, 1.3, 1.3), (0, r(1, 1.3), 0)).ring(9, "z").at(0, 4.3, 2.5)
    yield from face(fur, CREAM, 1.4, 4.3, 3.6)
    yield tube(fur, "0,3.4,-2.8 0,2.6,-4.2 0,4,-5", 0.22)
    yield ball(BROWN, 0.5, (0, 4.1, -5))


@small
def tiger(r: Dice) -> Parts:
    yield from trunk(ORANGE, (1.5, 1.5, 3.3), 2.9, 0.58)
    yield from face(ORANGE, WHITE, r(1.3, 1.6), 3.9, 3.4)
    for z in np.linspace(-2.2, 1.8, r.deal(4, 5, 6)):
        yield torus(BLACK, 1.5 * np.sqrt(1 - (z / 3.3) ** 2) - 0.12, 0.2, (0, 2.9, z), "z")
    yield tube(ORANGE, "0,3.2,-3 0,2.8,-4.5 0,4.6,-5", 0.3)
    yield ball(BLACK, 0.42, (0, 4.6, -5))


@small
def polar_bear(r: Dice) -> Parts:
    yield from trunk(WHITE, (2, 2, r(3.3, 3.8)), 3.3, 0.85)
    y = r.deal(3.4, 4.2, 5)
    yield rod(WHITE, (0, 3.5, 2), (0, y, 4.2), 1.5, 1)
    yield from face(WHITE, CREAM, 1.35, y, 4.4, 0.27)


@small
def teddy_bear(r: Dice) -> Parts:
    fur = r.deal(OAK, BROWN, TAN)
    yield from sitting(fur, CREAM, r(2.1, 2.5))
    yield from face(fur, CREAM, r(2, 2.3), 6.7, 0.2, 0.4)
    yield slab(r.deal(RED, BLUE, RED), "0,0 1.2,-.6 1.2,.6", 0.8, at=(0, 4.7, 1.5)).mirror()


@small
def koala(r: Dice) -> Parts:
    fur = r.deal(GREY, STEEL, GREY)
    yield from sitting(fur, WHITE, r(2.1, 2.5))
    yield ball(fur, (2.3, 2, 2), (0, 6.5, 0.2))
    yield ball(fur, (1.4, 1.4, 0.6), (2.5, 7.6, 0)).mirror()
    yield ball(WHITE, (0.9, 0.9, 0.4), (2.6, 7.6, 0.35)).mirror()
    yield ball(BLACK, (0.55, 0.85, 0.5), (0, 6.2, 2.1))
    yield eyes(1.1, 6.9, 1.85, 0.27)


@small
def kitten(r: Dice) -> Parts:
    fur = r.deal(ORANGE, GREY, CREAM)
    yield from trunk(fur, (1.3, 1.3, 2.3), 2.3, 0.5)
    yield ball(WHITE, (0.6, 0.4, 0.7), (0.72, 0.3, 1.3)).mirror("xz")
    yield from face(fur, WHITE, 1.7, 4, 2.2, 0.2, PINK)
    yield rod(fur, (0.9, 5, 2.2), (1.4, 6.6, 2.2), 0.75, 0.1).mirror()
    yield tube(fur, f"0,2.6,-2 0,3.2,-3.6 0,5.5,{r(-4, -2.6)}", 0.33)


@small
def hamster(r: Dice) -> Parts:
    fur = r.deal(GOLD, OAK, STEEL)
    yield ball(fur, (2.8, 3, 2.6), (0, 3, 0))
    yield ball(WHITE, (2, 2.2, 1.4), (0, 2.7, 1.4))
    yield from face(fur, WHITE, 2.1, 5.7, 0.7, 0.3, PINK)
    yield ball(WHITE, 1, (1.2, 5, 1.8)).mirror()
    yield ball(PINK, (0.5, 0.4, 0.8), (1.4, 0.5, 1.7)).mirror()
    yield ball(PINK, 0.45, (0.8, 3.4, 2.6)).mirror()


@small
def rat(r: Dice) -> Parts:
    fur = r.deal(GREY, BROWN, DARK)
    yield ball(fur, (1.6, 1.5, 2.7), (0, 1.7, 0))
    yield tube(fur, "0,2,1.4 0,2,2.8 0,1.5,4.7", 1, 1.1, 0.25, smooth=0)
    yield ball(PINK, 0.33, (0, 1.5, 4.7))
    yield ball(PINK, (0.7, 0.75, 0.22), (0.9, 3.1, 2.3)).mirror()
    yield ball(PINK, (0.4, 0.35, 0.7), (0.95, 0.6, 1.3)).mirror("xz")
    yield eyes(0.6, 2.3, 3.5)
    yield tube(PINK, f"0,1.4,-2.4 0,.6,-4 2,1,-5 3,{r(1, 3)},-3.8", 0.3, 0.16)


@small
def lamb(r: Dice) -> Parts:
    skin = r.deal(DARK, CREAM, PINK)
    yield from trunk(WHITE, (1.5, 1.5, 2.4), 3.3, 0.35, skin)
    yield ball(WHITE, 0.95, (0, 1, -1.4)).ring(7, "z").row(3, z=1.3).at(0, 3.4, 0)
    yield ball(skin, (0.95, 1, 1.35), (0, 5, 2.8))
    yield ball(WHITE, 0.95, (0, 5.7, 2.4))
    yield ball(skin, (0.75, 0.3, 0.35), (1.3, 5.2, 2.4)).mirror()
    yield eyes(0.62, 5.3, 3.6)


@small
def bull(r: Dice) -> Parts:
    fur = r.deal(BLACK, WALNUT, BRICK)
    yield from hoofed(fur, 1.9, 3.3, 1.1, TAN, 0)
    yield ball(fur, (1.9, 2, 1.7), (0, 3.9, 1.1))
    yield tube(CREAM, f".4,4.9,3.3 2.2,5,3.4 {r(1.7, 2.8)},6.5,4", 0.4, 0.15).mirror()
    yield torus(GOLD, 0.35, 0.14, (0, 3.6, 4.8), "z")


@small
def elk(r: Dice) -> Parts:
    yield from hoofed(r.deal(BROWN, OAK, BROWN), 1.45, 3.8, 2.4, WALNUT)
    yield ball(WALNUT, (1.1, 1.5, 1.1), (0, 4.7, 2.4))
    yield tube(CREAM, ".3,6.7,3.2 1.8,8,2.4 2.4,10,1.4", 0.27, 0.18, smooth=0).mirror()
    yield rod(CREAM, (0.9, 7.2, 2.9), (0.9, 8.5, 3.9), 0.2).row(r.deal(2, 3, 3), 0.65, 0.8, -0.5).mirror()


@small
def gazelle(r: Dice) -> Parts:
    yield from hoofed(r.deal(TAN, OAK, GOLD), 1.15, 4, 2.6, WHITE)
    yield ball(WHITE, (1.05, 0.9, 2.2), (0, 3.5, 0))
    yield tube(BLACK, f".35,7.1,3.4 .6,8.5,2.9 .6,{r(9.4, 10.2)},2.7", 0.26, 0.15).mirror()


@small
def donkey(r: Dice) -> Parts:
    fur = r.deal(GREY, BROWN, GREY)
    yield from hoofed(fur, 1.55, 3.2, 2.1, WHITE, 0)
    yield ball(fur, (0.38, 1.3, 0.3), (0.55, 6.8, 2.9)).mirror()
    yield rod(BLACK, (0, 4.5, 1), (0, 6, 2.7), 0.35)


@small
def walrus(r: Dice) -> Parts:
    skin = r.deal(BROWN, OAK, GREY)
    yield tube(skin, "0,.7,-4.5 0,1.9,-1.5 0,2.2,1.5 0,4.8,2", 0.6, 2, 2.3, 1.4, sides=12)
    yield ball(skin, 1.6, (0, 5, 2.1))
    yield ball(TAN, 0.8, (0.6, 4.7, 3.4)).mirror()
    yield rod(WHITE, (0.65, 4.4, 3.7), (0.8, r(1.3, 2.2), 4.2), 0.33, 0.15).mirror()
    yield ball(skin, (1.6, 0.4, 0.9), (2.2, 0.8, 1.2)).mirror()
    yield ball(skin, (1.1, 0.3, 0.9), (0.8, 0.6, -4.6)).mirror()
    yield eyes(0.75, 5.7, 3.25)


@small
def dolphin(r: Dice) -> Parts:
    skin, y = r.deal(GREY, BLUE, STEEL), r(-2.2, -0.8)
    yield tube(skin, f"0,{y},-4.5 0,.3,-2 0,.5,1 0,-.2,3", 0.3, 0.9, 1.45, 1.4, 1.05, sides=12)
    yield ball(skin, 1.1, (0, -0.2, 2.9))
    yield ball(WHITE, (1, 0.8, 2.4), (0, -0.5, 1.2))
    yield rod(skin, (0, -0.6, 3.5), (0, -0.9, 5), 0.5, 0.3)
    yield slab(skin, "1,1.4 -.3,2.8 -1.3,3 -.9,1.2", 0.35, "x")
    yield slab(skin, "0,.5 1.9,-.7 2,-1.3 0,-.6", 0.35, "y", (0, y, -4.4)).mirror()
    yield slab(skin, "0,2 2.8,.4 0,.6", 0.35, "y").turned("z", -30).mirror()
    yield eyes(0.9, 0, 3.3, 0.2)
