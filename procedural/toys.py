"""Toys, and things from the playground and the fair."""

from math import cos, pi, sin

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    CREAM,
    DARK,
    GLASS,
    GOLD,
    GREEN,
    GREY,
    NAVY,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TAN,
    TEAL,
    WHITE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, torus, tube


@family
def beachball(r: Dice) -> Parts:
    sphere, tilt = lathe(WHITE, [(4 * sin(i * pi / 10), 4 * cos(i * pi / 10)) for i in range(11)], sides=18), r(10, 50)
    yield sphere
    for i, colour in enumerate((RED, r.deal(BLUE, TEAL), r.deal(YELLOW, GREEN, ORANGE))):
        gore = slab(colour, [(4.1 * sin(j * pi / 10), 4.1 * cos(j * pi / 10)) for j in range(11)], 1)
        gore.vertices[:, 2] *= gore.vertices[:, 0] * 0.36 + 0.05
        for step in (-20, 0, 20):
            yield gore.turned("y", 120 * i + step).turned("x", tilt)


@family
def die(r: Dice) -> Parts:
    body = r.deal(WHITE, RED, CREAM, BLUE, BLACK)
    pip, size = BLACK if body in (WHITE, CREAM) else WHITE, r(0.55, 0.7)
    one, two, across = [(0, 0)], [(-1, -1), (1, 1)], [(-1, 1), (1, -1)]
    faces = [("y", 0, two + across + one), ("y", 180, two), ("y", 90, two + one), ("y", 270, two + across)]
    yield box(body, (6, 6, 6))
    for axis, angle, pips in [*faces, ("x", -90, one), ("x", 90, [*two, *across, (-1, 0), (1, 0)])]:
        yield from (disc(pip, size, 0.3, (1.6 * x, 1.6 * y, 2.92), "z").turned(axis, angle) for x, y in pips)


@family
def lego_brick(r: Dice) -> Parts:
    plastic, studs = r.deal(RED, BLUE, YELLOW, GREEN, ORANGE), r.deal(2, 3, 4, 4)
    yield box(plastic, (2.4 * studs, 2.8, 4.8), (1.2 * (studs - 1), 0, 0))
    yield disc(plastic, 0.75, 0.8, (0, 1.7, 1.2)).row(studs, x=2.4).mirror("z")


@family
def kite(r: Dice) -> Parts:
    first, w = r.deal(*BRIGHT), r(2.3, 3)
    second = r.unlike(BRIGHT, first)
    for colour, side, y in ((first, 1, 2.2), (second, -1, 2.2), (second, 1, -4), (first, -1, -4)):
        yield slab(colour, [(0, 0), (side * w, 0), (0, y)], 0.3)
    yield tube(DARK, "0,-3.6,0 -.8,-5.2,0 .8,-6.4,0 0,-7.8,0", 0.16)
    for x, y in ((-0.4, -5.2), (0.4, -6.7)):
        yield slab(first, "-.1,0 .8,.45 .8,-.45", 0.32).mirror().at(x, y, 0)


@family
def piggy_bank(r: Dice) -> Parts:
    glaze = r.deal(PINK, PINK, GLASS, PINK, GOLD)
    yield ball(glaze, (2.8, 2.7, r(3.3, 3.7)), (0, 3.4, 0))
    yield disc(glaze, 0.7, 2, (1.4, 1, 1.6)).mirror("xz")
    yield disc("#d9738c", 1, 1.4, (0, 3.2, 3.5), "z")
    yield rod(glaze, (1.3, 5, 1.8), (1.9, 6.6, 2.3), 0.8, 0.12).mirror()
    yield ball(BLACK, 0.3, (1.1, 4.5, 2.8)).mirror()
    yield disc(YELLOW, 0.95, 0.3, (0, 6.4, -0.2), "x")


@family
def joystick(r: Dice) -> Parts:
    yield box(r.deal(BLACK, DARK, STEEL, NAVY, CREAM), (7, 1.8, 6), taper=0.88)
    yield lathe(BLACK, "1.4,.8 .4,1.9 .35,5", (-0.8, 0, -0.4))
    yield ball(r.pick(RED, RED, BLUE), r(1.1, 1.4), (-0.8, 5.4, -0.4))
    yield disc(r.pick(RED, YELLOW), 0.65, 0.6, (2, 1, 1.5)).row(2, z=-1.8)


@small
def pinwheel(r: Dice) -> Parts:
    count = r.deal(4, 5, 6)
    yield rod(TAN, (0, -7, -0.3), (0, 0, -0.3), 0.2)
    for index in range(count):
        yield slab(BRIGHT[index], "0,0 1.7,1.4 0,3.6", 0.3).turned("y", -12).turned("z", index * 360 / count)
    yield ball(WHITE, 0.5)


@small
def balloon(r: Dice) -> Parts:
    rubber = r.deal(RED, BLUE, YELLOW)
    yield lathe(rubber, ".5,-.5 .2,0 1.5,1.1 2.4,2.8 2.5,4 2,5.3 1,6.1 .1,6.3")
    yield tube(STEEL, f"0,0,0 {r(0.4, 1)},-1.6,0 -.6,-3,0 .2,-4.5,0", 0.15)


@small
def playground_slide(r: Dice) -> Parts:
    h = r(4.5, 5.5)
    yield slab(
        r.deal(RED, YELLOW, GREEN), f"-3.5,{h} -1.5,{h} 3.5,.6 5,.5 5,0 3.2,0 -1.7,{h - 0.5} -3.5,{h - 0.5}", 2.4, "x"
    )
    yield tube(
        BLUE, f"1.2,0,-4 1.2,{h},-3.5 1.2,{h + 1.6},-2.8 1.2,{h + 0.2},-1.5 1.2,.8,3.5 1.2,.6,5", 0.25, smooth=0
    ).mirror()
    yield box(STEEL, (2.4, 0.3, 0.5), (0, 1, -3.9)).row(4, 0, 1, 0.1)
    yield rod(BLUE, (1.1, 0, -1.7), (1.1, h, -1.7), 0.22).mirror()


@small
def ferris_wheel(r: Dice) -> Parts:
    count = r.deal(6, 8, 10)
    yield torus(WHITE, 4, 0.2, axis="z")
    yield rod(WHITE, ORIGIN, (0, 4, 0), 0.16).ring(count, "z")
    yield rod(GREY, (0, 0, 0.7), (2.4, -5.8, 1.3), 0.27).mirror("xz")
    yield disc(RED, 0.6, 1.9, axis="z")
    yield box(DARK, (6, 0.4, 3.2), (0, -5.8, 0))
    for index, angle in enumerate(np.arange(count) * 2 * np.pi / count):
        yield box(BRIGHT[index % 4], (1.3, 1.3, 1.2), (4 * np.sin(angle), 4 * np.cos(angle) - 0.45, 0), 0.7)
