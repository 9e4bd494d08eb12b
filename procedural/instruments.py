"""Musical instruments and sound equipment."""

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
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WOOD,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, slab, symmetric, torus, tube


@family
def violin(r: Dice) -> Parts:
    outline = symmetric(".8,0 1.7,.6 1.9,1.6 1.6,2.4 1,2.8 1,3.4 1.5,3.8 1.5,4.8 .7,5.6")
    wood = r.deal(BRICK, BROWN, OAK)
    yield slab(wood, outline * (r(0.95, 1.1), 1), 1)
    yield box(BLACK, (0.6, 5.2, 0.45), (0, 6.2, 0.55), 0.75)
    yield box(BLACK, (0.7, 1.4, 0.3), (0, 1.1, 0.55))
    yield box(CREAM, (1, 0.28, 0.5), (0, 2.6, 0.6))
    yield ball(wood, (0.4, 0.8, 0.55), (0, 9.2, 0.4))
    yield disc(BLACK, 0.16, 1.5, (0, 8.7, 0.4), "x").row(2, y=0.5)


@family
def banjo(r: Dice) -> Parts:
    wood, w = r.deal(*WOOD), r(1.9, 2.3)
    yield disc(r.pick(STEEL, wood), w, 0.9, axis="z")
    yield disc(CREAM, w - 0.3, 1.05, axis="z")
    yield box(wood, (0.65, 5.8, 0.5), (0, 4.3, 0.35))
    yield box(wood, (1, 1.3, 0.5), (0, 7.5, 0.3))
    yield box(DARK, (1, 0.3, 0.4), (0, -0.7, 0.6))
    yield disc(STEEL, 0.16, 1.8, (0, 7.2, 0.3), "x").row(2, y=0.6)


@family
def saxophone(r: Dice) -> Parts:
    brass = r.deal(GOLD, GOLD, YELLOW, STEEL)
    yield tube(brass, "-2.6,9,0 -1,9.3,0 -.8,7,0 -.8,1,0 .3,-.3,0 1.8,.8,0 1.8,3,0", 0.25, 0.55, 0.8, 0.9)
    yield lathe(brass, f".85,0 1.1,1 {r(1.5, 1.9)},1.7 1.3,1.7 .4,.4").turned("z", -25).at(1.7, 2.7, 0)
    yield rod(BLACK, (-2.4, 9.05, 0), (-3.5, 8.8, 0), 0.28, 0.18)
    yield ball(WHITE, 0.3, (-0.8, 2.8, 0.65)).row(5, y=0.9, z=-0.05)


@family
def cornet(r: Dice) -> Parts:
    brass = r.deal(GOLD, GOLD, STEEL, YELLOW)
    yield lathe(brass, f".45,-5 .25,-4.4 .3,1.5 .7,3.4 {r(1.6, 2)},4.6 1.4,4.6 .3,3").turned("z", -90)
    yield tube(brass, "-1,0,0 -3.4,0,0 -3.4,-2,0 1.8,-2,0 1.8,0,0", 0.27, smooth=2)
    yield disc(brass, 0.3, 3.2, (-1.6, -0.6, 0.2)).row(3, x=0.9)
    yield disc(WHITE, 0.38, 0.3, (-1.6, 1.1, 0.2)).row(3, x=0.9)


@family
def drum(r: Dice) -> Parts:
    h, metal = r(3, 6), r.pick(STEEL, GOLD)
    yield disc(r.deal(RED, BLUE, OAK, NAVY, GREEN), 4, h)
    yield disc(CREAM, 3.8, h + 0.3)
    yield torus(metal, 4, 0.3, (0, h / 2, 0)).mirror("y")
    yield rod(metal, (4.05, -h / 2, 0), (4.05, h / 2, 0), 0.2).ring(8)
    yield rod(OAK, (-0.6, h / 2 + 0.2, 1), (3.4, h / 2 + 1.4, -3), 0.22).mirror()


@family
def tambourine(r: Dice) -> Parts:
    yield lathe(r.deal(OAK, RED, BROWN, BLUE, TAN), "4,0 4.4,0 4.4,1.7 4,1.7", loop=True)
    yield disc(CREAM, 4.1, 0.3, (0, 1.6, 0))
    yield disc(r.pick(GOLD, STEEL), 0.85, 0.45, (4.4, 0.8, 0)).ring(r.pick(5, 6, 8))


@small
def tuba(r: Dice) -> Parts:
    brass = r.deal(GOLD, GOLD, STEEL)
    yield tube(brass, "1.3,6,0 1.4,.2,0 -2,0,0 -2,5.5,0", 1, 0.8, 0.5, smooth=2)
    yield lathe(brass, f"1,5.5 1.4,7.5 {r(2.5, 3)},9 2.3,9 .6,7", (1.3, 0, 0))
    yield torus(brass, 1.4, 0.33, (-0.4, 3.2, 0.6), "z")
    yield rod(STEEL, (-1.1, 2.4, 1), (-1.1, 5.4, 1), 0.25).row(3, 0.7)
    yield tube(brass, "-2,5.3,0 -2,6.5,0 -3.5,6.8,.6", 0.4, 0.22)


@small
def clarinet(r: Dice) -> Parts:
    yield lathe(r.deal(BLACK, WALNUT, BLACK), "1.25,0 .6,1.4 .5,8.6 .2,10")
    yield disc(STEEL, 0.66, 0.3, (0, 1.6, 0)).row(3, y=3.4)
    yield ball(STEEL, 0.25, (0, 2.4, 0.5)).row(7, y=0.85)
    yield rod(STEEL, (0.58, 2.5, 0), (0.55, 7, 0), 0.15)


@small
def cymbal(r: Dice) -> Parts:
    h = r(6, 7.5)
    yield lathe(GOLD, "3.6,0 3.6,.3 1,.6 .5,1.1").turned("x", r(8, 22)).at(0, h, 0)
    yield rod(STEEL, (0, 1.8, 0), (0, h + 1.4, 0), 0.2)
    yield rod(STEEL, (0, 2.2, 0), (2.2, 0, 0), 0.2).ring(3)


@small
def bagpipes(r: Dice) -> Parts:
    yield ball(r.deal(RED, FOREST, NAVY), (3, 2, 1.6))
    yield torus(GOLD, 1.45, 0.17, (1.2, 0, 0), "x").scaled(1, 1.22, 1).mirror()
    for x, tip in (
        (-1.5, (-4.5, 5, 0)),
        (-0.7, (-2.4, 6.6, 0)),
        (0.2, (-0.3, 5.2, 0)),
        (1.5, (3, 4, 0)),
        (2, (4, -4, 0)),
    ):
        yield rod(BLACK, (x, 0, 0), tip, 0.28)
        yield ball(CREAM, 0.48, tip)


@family
def microphone(r: Dice) -> Parts:
    yield lathe(r.deal(BLACK, DARK, NAVY, RED, BLACK), ".5,0 .65,3 .95,6.6")
    size = r(1.4, 1.8)
    yield ball(r.pick(STEEL, GREY), size, (0, 7.6, 0))
    yield torus(DARK, size, 0.17, (0, 7.6, 0))


@family
def record_player(r: Dice) -> Parts:
    yield box(r.deal(*WOOD, RED), (9.5, r(1.4, 2.2), 7.6), (0, -0.3, 0))
    yield disc(BLACK, 3.3, 1.2, (-0.9, 0.6, 0))
    yield disc(r.pick(*BRIGHT), 1.1, 1.35, (-0.9, 0.6, 0))
    yield tube(STEEL, "3.7,0,-2.6 3.7,1.8,-2.6 3.2,1.7,.8 1.5,1.4,1.8", 0.24, smooth=0)
    yield disc(STEEL, 0.5, 1.2, (3.7, 0.6, 2.7))


@family
def headset(r: Dice) -> Parts:
    shell = r.deal(BLACK, RED, BLUE, STEEL, TEAL)
    yield tube(shell, "3.6,0,0 3.9,3.6,0 2,5.8,0 -2,5.8,0 -3.9,3.6,0 -3.6,0,0", 0.35).scaled(1, 1, 1.8)
    yield disc(shell, r(1.5, 1.8), 1, (3.4, 0, 0), "x").mirror()
    yield torus(DARK, 1.35, 0.6, (2.6, 0, 0), "x").mirror()


@family
def cassette(r: Dice) -> Parts:
    yield box(r.deal(BLACK, DARK, GREY, NAVY), (10, 6.3, 1))
    yield box(r.pick(CREAM, ORANGE, YELLOW, RED), (8.6, 3.9, 1.15), (0, 0.7, 0))
    yield box(BLACK, (6, 1.7, 1.3), (0, 0.3, 0))
    yield disc(WHITE, 0.65, 1.45, (2.1, 0.3, 0), "z").mirror()
    yield box(STEEL, (6.4, 1.3, 1.3), (0, -2.45, 0), 0.85)
