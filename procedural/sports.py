"""Sports gear."""

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BRICK,
    BRIGHT,
    BROWN,
    CREAM,
    DARK,
    FOREST,
    GOLD,
    GREEN,
    GREY,
    NAVY,
    OAK,
    ORANGE,
    PURPLE,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, slab, symmetric, torus, tube


@family
def dumbbell(r: Dice) -> Parts:
    yield disc(STEEL, 0.45, 9, axis="x")
    yield rod(r.deal(BLACK, DARK, RED, BLUE, PURPLE), (2, 0, 0), (4.2, 0, 0), r(1.6, 2.2), sides=r.pick(6, 16)).mirror()


@family
def barbell(r: Dice) -> Parts:
    plate = r.deal(BLACK, DARK, RED, BLUE, BLACK)
    yield disc(STEEL, 0.19, 10, axis="x")
    for i in range(r.pick(2, 3)):
        yield disc(plate, 1.5 - 0.3 * i, 0.4, (3.2 + 0.48 * i, 0, 0), "x").mirror()


@family
def surfboard(r: Dice) -> Parts:
    paint, w = r.deal(*BRIGHT), r(1.25, 1.6)
    yield slab(paint, symmetric(f".6,0 {w * 0.9},2 {w},5 {w * 0.8},7.5 .6,9.2 0,10"), 0.35)
    yield box(WHITE, (r(0.35, 0.7), 8.8, 0.45), (0, 4.55, 0))
    yield slab(DARK, "0,.6 0,2 -1.2,.5", 0.28, "x")


@family
def snowboard(r: Dice) -> Parts:
    yield slab(r.deal(*BRIGHT), symmetric(".5,-5 1.2,-4.5 1.4,-3.7 1.1,0 1.4,3.7 1.2,4.5 .5,5"), 0.3, "y")
    yield slab(BLACK, "-.9,0 .9,0 .8,.6 -.4,.7 -.6,1.4 -.9,1.4", 0.9, at=(0, 0, r(1.4, 1.9))).mirror("z")
    yield box(WHITE, (2.3, 0.38, 0.6), (0, 0, 3.4)).mirror("z")


@small
def skateboard(r: Dice) -> Parts:
    deck = r.deal(RED, BLACK, TEAL)
    yield box(deck, (2.8, 0.35, 7), (0, 1.5, 0))
    yield disc(deck, 1.42, 0.35).turned("x", -r(12, 22)).at(0, 1.6, 3.6).mirror("z")
    yield box(YELLOW, (0.7, 0.3, 5.5), (0, 1.58, 0))
    yield box(STEEL, (2, 0.9, 0.45), (0, 0.95, 2.7)).mirror("z")
    yield disc(CREAM, 0.6, 0.6, (1.2, 0.6, 2.7), "x").mirror("xz")


@family
def hockey_stick(r: Dice) -> Parts:
    yield rod(r.deal(TAN, OAK, RED, BLUE, DARK), (0, 0.5, 0), (-2.5, 9.5, 0), 0.34, sides=4)
    yield slab(r.pick(BLACK, WHITE), f"-.45,1.2 -.1,0 {r(2.6, 3.2)},0 3.2,.9 .6,.9 .1,1.4", 0.5)
    yield rod(BLACK, (-2.2, 8.4, 0), (-2.52, 9.6, 0), 0.42, sides=4)


@family
def bowling_ball(r: Dice) -> Parts:
    yield ball(r.deal(NAVY, PURPLE, RED, BLUE, FOREST), 4)
    for tilt, turn in ((48, -18), (48, 18), (78, 0)):
        yield disc(BLACK, r(0.48, 0.55), 0.6, (0, 3.72, 0)).turned("x", tilt).turned("y", turn)


@family
def life_buoy(r: Dice) -> Parts:
    girth = r(1, 1.25)
    yield torus(r.deal(RED, ORANGE, RED), 3.4, girth, axis="z")
    yield tube(WHITE, "-.9,3.25,0 0,3.37,0 .9,3.25,0", girth + 0.12, smooth=0).ring(4, "z").turned("z", r.pick(0, 45))


@small
def trampoline(r: Dice) -> Parts:
    yield disc(BLACK, 4.2, 0.3)
    yield torus(r.deal(BLUE, GREEN, RED), 4.4, 0.5)
    yield tube(STEEL, "4.2,0,-1.2 4.2,-2.4,-1.2 4.2,-2.4,1.2 4.2,0,1.2", 0.2).ring(r.deal(3, 4, 5))


@small
def pool_table(r: Dice) -> Parts:
    wood = r.deal(BROWN, WALNUT, OAK)
    yield box(wood, (6, 1, 10))
    yield box(r.deal(GREEN, FOREST, BLUE), (4.9, 0.3, 8.9), (0, 0.45, 0))
    yield box(wood, (0.9, 2.8, 0.9), (2.2, -1.8, 4)).mirror("xz")
    yield disc(BLACK, 0.42, 0.3, (2.4, 0.52, -4.3)).row(3, z=4.3).mirror()
    for colour in (WHITE, RED, YELLOW, ORANGE):
        yield ball(colour, 0.33, (r(-1.8, 1.8), 0.85, r(-3.5, 3.5)))


@small
def tennis_racket(r: Dice) -> Parts:
    frame = r.deal(RED, BLUE, BLACK)
    yield torus(frame, 2.2, 0.26, axis="z").scaled(1, 1.25, 1)
    for offset in (-1.35, -0.45, 0.45, 1.35):
        half = np.sqrt(2.2**2 - offset**2)
        yield box(WHITE, (0.27, half * 2.5, 0.27), (offset, 0, 0))
        yield box(WHITE, (half * 2, 0.27, 0.27), (0, offset * 1.25, 0))
    yield rod(frame, (1.2, -2.3, 0), (0, -4.7, 0), 0.23).mirror()
    yield rod(DARK, (0, -4.5, 0), (0, -7.3, 0), 0.38)


@small
def american_football(r: Dice) -> Parts:
    yield lathe(r.deal(BROWN, BRICK, OAK), ".2,-4.6 1.6,-3.4 2.5,-1.5 2.7,0 2.5,1.5 1.6,3.4 .2,4.6").turned("z", 90)
    yield torus(WHITE, 1.8, 0.22, (2.8, 0, 0), "x").mirror()
    yield box(WHITE, (3.2, 0.4, 0.3), (0, 2.55, 0)).turned("x", 40)
    yield box(WHITE, (0.3, 0.4, 1.2), (-1.2, 2.55, 0)).row(4, 0.8).turned("x", 40)


@small
def baseball_glove(r: Dice) -> Parts:
    hide = r.deal(OAK, BROWN, TAN)
    yield ball(hide, (3, 3, 1.2))
    for x in (-2.1, -0.9, 0.3, 1.5):
        yield ball(hide, (0.8, 2.6, 0.8)).turned("z", -x * 6).at(x, 3 - abs(x) * 0.3, 0.3)
    yield ball(hide, (0.9, 2.4, 0.9)).turned("z", -35).at(3.1, 0.8, 0.6)
    yield slab(WALNUT, "1.5,1 3.9,2 2.2,4.2", 0.5)
    yield ball(WHITE, 1.2, (0.2, 0.4, 1.5))


@small
def basketball_hoop(r: Dice) -> Parts:
    h = r(6, 7.5)
    yield box(DARK, (3, 0.7, 3), (0, 0, -0.6))
    yield rod(GREY, (0, 0, -0.4), (0, h + 1, -0.4), 0.3)
    yield box(WHITE, (5.2, 3.4, 0.35), (0, h + 1.1, 0))
    yield box(r.deal(RED, BLUE, BLACK), (2.1, 1.6, 0.45), (0, h + 0.7, 0))
    yield torus(ORANGE, 1.1, 0.18, (0, h, 1.3))
    yield rod(WHITE, (1.1, h, 0), (0.55, h - 1.6, 0.3), 0.15).ring(8).at(0, 0, 1.3)


@small
def dartboard(r: Dice) -> Parts:
    yield disc(BLACK, 5, 0.8, axis="z")
    count = r.deal(12, 16, 20)
    for index in range(count):
        for reach, depth, pair in ((4.2, 0.9, (RED, GREEN)), (3.7, 1, (BLACK, CREAM))):
            half = reach * np.tan(np.pi / count)
            yield slab(pair[index % 2], [(0, 0), (half, reach), (-half, reach)], depth).turned("z", index * 360 / count)
    yield disc(RED, 0.7, 1.2, axis="z")


@small
def trophy(r: Dice) -> Parts:
    metal, w = r.deal(GOLD, GOLD, STEEL), r(2.2, 2.8)
    yield box(r.deal(BLACK, WALNUT, BROWN), (3.6, 1.6, 3.6), (0, 0.8, 0))
    yield lathe(metal, f"1.4,1.6 .4,2.4 .4,4 1.8,5.2 {w},8.8 {w - 0.3},8.8 1.2,5.8")
    yield tube(metal, "2,8,0 4.3,8.4,0 3.6,6,0 1.4,5.2,0", 0.27, smooth=2).mirror()


@small
def whistle(r: Dice) -> Parts:
    case = r.deal(STEEL, RED, GOLD)
    yield disc(case, 2.2, 2.6, axis="x")
    yield box(case, (2.5, 1.1, r(5, 6)), (0, 1.65, 2.6))
    yield box(BLACK, (1.8, 0.3, 0.9), (0, 2.12, 1.2))
    yield torus(DARK, 0.9, 0.2, (0, 0.3, -2.8), "x")
