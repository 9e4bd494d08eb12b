"""Hand tools and equipment."""

from math import cos, pi, sin

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    BROWN,
    CREAM,
    DARK,
    GLASS,
    GREEN,
    GREY,
    LIME,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    RED,
    STEEL,
    TAN,
    WALNUT,
    WHITE,
    WINE,
    WOOD,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, symmetric, torus, tube


@family
def toolbox(r: Dice) -> Parts:
    paint, h = r.deal(RED, BLUE, RED, YELLOW, GREEN), r(2.6, 3.6)
    yield box(paint, (9, h, 4), (0, -h / 2, 0))
    yield box(DARK, (9.15, 0.3, 4.15))
    yield box(paint, (9, 1.2, 4), (0, 0.7, 0), 0.85)
    yield tube(BLACK, "1.8,1.2,0 1.8,2.5,0 -1.8,2.5,0 -1.8,1.2,0", 0.3, smooth=0)
    yield box(STEEL, (0.8, 1.2, 0.4), (2.6, -0.1, 2.05)).mirror()


@family
def handsaw(r: Dice) -> Parts:
    grip, teeth = r.deal(OAK, BROWN, RED, YELLOW, BLACK), r.pick(14, 18, 22)
    edge = [(7.4 * i / teeth, -1.1 + 0.9 * i / teeth - 0.4 * (i % 2)) for i in range(teeth + 1)]
    yield slab(STEEL, [*edge, (7.4, 0.9), (0, 1.4)], 0.28)
    yield tube(grip, "0,0,0 0,1.3,0 -1.8,1.1,0 -2.2,-1.2,0 0,-1,0 0,.2,0", 0.45, smooth=0)


@family
def pitchfork(r: Dice) -> Parts:
    metal, tines = r.pick(STEEL, GREY, DARK), r.deal(3, 4)
    yield rod(r.deal(*WOOD), ORIGIN, (0, 7, 0), 0.22)
    yield disc(metal, 0.22, 2.7, (0, 7, 0), "x")
    yield tube(metal, "-1.2,7,0 -1.2,8.5,0 -1.2,10,.4", 0.2, 0.15).row(tines, x=2.4 / (tines - 1))


@family
def mallet(r: Dice) -> Parts:
    yield rod(r.deal(TAN, OAK), ORIGIN, (0, 8, 0), 0.48, 0.38)
    yield disc(r.deal(BROWN, BLACK, OAK, DARK, WALNUT), r(1.2, 1.6), r(4, 5), (0, 8.2, 0), "x")


@family
def paintbrush(r: Dice) -> Parts:
    w = r(1.2, 1.9)
    yield slab(r.deal(TAN, RED, OAK, BLUE, BROWN), symmetric(f".3,0 .6,1 .35,4 {w},5.2 {w},5.8"), 0.7)
    yield box(STEEL, (2 * w + 0.15, 1.3, 0.9), (0, 6.3, 0))
    yield box(r.pick(CREAM, WALNUT), (2 * w, 2.2, 0.8), (0, 8, 0))
    yield box(r.pick(*BRIGHT), (2 * w + 0.1, 1, 0.9), (0, 9.5, 0), 0.9)


@family
def mop(r: Dice) -> Parts:
    handle = r.deal(TAN, BLUE, RED, OAK, STEEL)
    yield rod(handle, (0, 2, 0), (0, 10, 0), 0.2)
    yield lathe(r.pick(BLUE, YELLOW, RED), ".8,2 .3,2.9")
    yield tube(r.pick(CREAM, STEEL), f".2,2.2,0 1,1.7,0 1.1,.4,0 {r(1.5, 2.1)},0,0", 0.3).ring(11)


@family
def funnel(r: Dice) -> Parts:
    w = r(3.3, 4.2)
    yield lathe(
        r.deal(RED, STEEL, BLUE, YELLOW, ORANGE),
        f".55,0 .8,3.6 {w},7.4 {w},8.2 {w - 0.35},8.2 {w - 0.35},7.5 .45,3.8 .25,0",
        loop=True,
    )


@family
def corkscrew(r: Dice) -> Parts:
    yield ball(r.deal(*WOOD, RED), (r(2.8, 3.4), 0.85, 0.85), (0, 8, 0))
    helix = [(0.7 * cos(i * pi / 4), i * 0.17, 0.7 * sin(i * pi / 4)) for i in range(30)]
    yield tube(STEEL, [*helix, (0, 5.6, 0), (0, 8, 0)], 0.22, smooth=0)


@family
def stepladder(r: Dice) -> Parts:
    frame, steps, foot = r.deal(STEEL, OAK, YELLOW, TAN, RED), r.pick(3, 4), r(2.2, 3)
    yield rod(frame, (1.8, 0, foot), (1.8, 9, 0.4), 0.36, sides=4).mirror("xz")
    yield box(r.pick(frame, DARK), (4.4, 0.5, 1.9), (0, 9, 0))
    yield (
        box(frame, (3.6, 0.32, 0.95), (0, 0, foot))
        .row(steps, y=9 / (steps + 1), z=(0.4 - foot) / (steps + 1))
        .at(0, 9 / (steps + 1), (0.4 - foot) / (steps + 1))
    )


@family
def microscope(r: Dice) -> Parts:
    shell = r.deal(WHITE, STEEL, CREAM, DARK, BLUE)
    yield box(shell, (3.8, 0.9, 5), taper=0.85)
    yield tube(shell, "0,0,-1.6 0,3.6,-2.8 0,6.4,-1.6 0,6.4,.2", 0.7)
    yield box(BLACK, (3.2, 0.35, 3.8), (0, 2.8, -0.2))
    yield lathe(BLACK, ".3,-2.6 .35,-1.7 .9,-1.6 .65,-1 .65,1.6 .4,1.7 .45,3").turned("x", -r(10, 25)).at(0, 6.3, 0.3)
    yield disc(GREY, 0.75, 2.4, (0, 4, -2.3), "x")


@family
def bullhorn(r: Dice) -> Parts:
    trim, w = r.deal(RED, BLUE, YELLOW, DARK, RED), r(2.5, 3.1)
    yield lathe(WHITE, f"1,-1.5 1.5,1.5 {w},4 {w - 0.35},4 .6,.5").turned("z", -90)
    yield torus(trim, w - 0.1, 0.28, (4, 0, 0), "x")
    yield disc(trim, 1.35, 2.6, (-2.3, 0, 0), "x")
    yield rod(DARK, (-1.7, -1, 0), (-2.2, -4.2, 0), 0.55)


@family
def steering_wheel(r: Dice) -> Parts:
    yield torus(r.deal(BLACK, DARK, BROWN, BLACK, WINE), 4, r(0.42, 0.6), axis="z")
    yield box(r.pick(GREY, STEEL), (r(0.8, 1.3), 3.9, 0.4), (0, -1.95, 0)).ring(3, "z")
    yield disc(DARK, 1.4, 1, axis="z")


@family
def aerosol_can(r: Dice) -> Parts:
    paint, w = r.deal(*BRIGHT), r(1.5, 1.9)
    yield lathe(STEEL, f"{w},0 {w},7.3 {w * 0.7},8.2 .6,8.6")
    yield disc(paint, w + 0.06, 6.6, (0, 3.65, 0))
    yield disc(WHITE, w + 0.12, r(1.2, 2.4), (0, 3.8, 0))
    yield disc(r.pick(BLACK, paint), 0.45, 1, (0, 9, 0))


@small
def syringe(r: Dice) -> Parts:
    h = r(3.5, 5)
    yield disc(WHITE, 0.9, 5.5, (0, 3.2, 0))
    yield disc(r.deal(RED, LIME, BLUE), 0.95, h - 1, (0, h / 2, 0))
    yield rod(STEEL, (0, 0.6, 0), (0, -2.6, 0), 0.25, 0.14)
    yield box(GLASS, (3.2, 0.35, 1.8), (0, 6, 0))
    yield lathe(GREY, ".35,6 .35,7.8 1.1,7.8 1.1,8.2")


@small
def thermometer(r: Dice) -> Parts:
    yield box(r.deal(WHITE, TAN, GLASS), (3, 10, 0.5))
    yield ball(RED, 0.9, (0, -3.6, 0.3))
    yield rod(RED, (0, -3.5, 0.3), (0, r(1, 4), 0.3), 0.33)
    yield box(BLACK, (0.6, 0.27, 0.3), (0.95, -2, 0.2)).row(7, y=1).mirror()


@small
def wrench(r: Dice) -> Parts:
    jaw = "-.6,2 -1.7,3.2 -1.6,4.6 -.8,5.3 -.7,3.7 .7,3.7 .8,5.3 1.6,4.6 1.7,3.2 .6,2"
    yield slab(STEEL, jaw, 0.6)
    yield box(r.deal(STEEL, RED, GREY), (1.2, 5.4, 0.5), (0, -0.3, 0))
    yield (
        slab(STEEL, jaw, 0.6).scaled(0.85, -0.9, 1) if r.deal(True, False) else torus(STEEL, 1, 0.4, (0, -3.8, 0), "z")
    )


@small
def pliers(r: Dice) -> Parts:
    yield slab(STEEL, f"-.7,0 1.1,.3 1.1,1.8 {r(0.5, 0.9)},3.8 .25,3.8 .1,1.4", 0.7).mirror()
    yield disc(GREY, 0.8, 0.9, (0, 0.3, 0), "z")
    yield tube(r.deal(RED, BLUE, YELLOW), f".3,0,0 1.8,-2,0 {r(1.3, 2.2)},-6,0", 0.42).mirror()


@small
def tape_measure(r: Dice) -> Parts:
    yield disc(r.deal(YELLOW, RED, ORANGE), 2.6, 2.2, axis="z")
    yield box(BLACK, (5, 1.4, 2.3), (0, -2, 0))
    yield disc(BLACK, 1.3, 2.4, axis="z")
    yield box(YELLOW, (5, 0.3, 1.4), (4.8, -2.3, 0))
    yield box(BLACK, (0.27, 0.4, 0.8), (3.3, -2.3, 0.2)).row(4, 1)
    yield box(STEEL, (0.3, 0.9, 1.5), (7.3, -2.5, 0))


@small
def magnet(r: Dice) -> Parts:
    h = r(3.5, 5)
    yield tube(r.deal(RED, RED, BLUE), f"-2.6,{h},0 -2.8,-2.5,0 2.8,-2.5,0 2.6,{h},0", 1.3, smooth=3, sides=4)
    yield box(STEEL, (1.9, 1.6, 1.9), (2.6, h + 0.7, 0)).mirror()


@small
def handcuffs(r: Dice) -> Parts:
    metal, x = r.deal(STEEL, GREY, STEEL), r(3, 3.6)
    yield torus(metal, 1.9, 0.35, (x, 0, 0), "z").mirror()
    yield box(metal, (1.6, 1.3, 0.9), (x, 2.2, 0)).mirror()
    yield torus(DARK, 0.5, 0.17, (-2.4, 2.7, 0), "z").row(7, 0.8)


@family
def binoculars(r: Dice) -> Parts:
    shell, w = r.deal(BLACK, OLIVE, DARK, NAVY, BROWN), r(1.5, 1.8)
    yield lathe(shell, f".9,-3.8 .9,-2.6 1.4,-2.3 1.4,1 {w},1.6 {w},3.6").turned("x", 90).at(2, 0, 0).mirror()
    yield disc(GLASS, w - 0.35, 0.3, (2, 0, 3.55), "z").mirror()
    yield box(GREY, (2.4, 0.9, 2.6), (0, 0.3, -0.6))
    yield disc(BLACK, 0.55, 1.4, (0, 0.9, -0.8), "z")


@small
def fire_extinguisher(r: Dice) -> Parts:
    w = r(1.5, 1.9)
    yield lathe(RED, f"{w},0 {w},6 1.1,7 .5,7.4")
    yield disc(WHITE, w + 0.07, 2, (0, 3.6, 0))
    yield disc(STEEL, 0.45, 1.2, (0, 7.8, 0))
    yield slab(BLACK, "-.4,8 2.2,7.7 2.2,8.1 .6,8.4 2.2,9.2 2,9.5 -.4,8.7", 0.6)
    yield tube(BLACK, "0,7.9,0 -2.4,7.9,0 -2.5,5,0 -2.6,3,0", 0.22, 0.22, 0.25, 0.55)
