"""Things to eat and to drink."""

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BRICK,
    BROWN,
    CREAM,
    FOREST,
    GLASS,
    GOLD,
    GREEN,
    LIME,
    OAK,
    OLIVE,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    STEEL,
    TAN,
    WHITE,
    WINE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, symmetric, torus, tube


@family
def bagel(r: Dice) -> Parts:
    girth = r(1.5, 1.8)
    yield torus(r.deal(TAN, OAK, "#cf9349"), 2.8, girth).scaled(1, 0.8, 1)
    for radius, count in ((2.4, 7), (3.2, 11)):
        yield ball(CREAM, (0.3, 0.18, 0.18), (radius, girth * 0.74, 0)).ring(count)


@family
def pretzel(r: Dice) -> Parts:
    girth, path = r(0.55, 0.72), "0,-3,0 3,-2.6,0 4.8,.6,0 3.4,3.4,0 .8,2.6,0 -.6,0,.4 -2.8,-3,.6"
    yield tube(r.deal(OAK, BROWN, "#b5682a"), path, girth, smooth=2).mirror()
    for x, y in ((1.2, -2.8), (3.6, -1.4), (4.3, 0.7), (3.2, 2.8), (1.3, 2.6)):
        yield ball(WHITE, 0.2, (x, y, girth * 0.9)).mirror()


@family
def wedding_cake(r: Dice) -> Parts:
    icing, trim, tiers = r.pick(WHITE, CREAM), r.deal(PINK, GOLD, RED, GLASS, PURPLE), r.deal(3, 3, 4)
    for i in range(tiers):
        radius = 4.2 - 3.3 * i / tiers
        yield disc(icing, radius, 2.3, (0, 2.2 * i + 1.1, 0))
        yield torus(trim, radius, 0.28, (0, 2.2 * i + 0.25, 0))
    yield ball(trim, 0.7, (0.4, 2.2 * tiers + 0.5, 0)).mirror()


@family
def garlic(r: Dice) -> Parts:
    skin = r.deal(WHITE, CREAM, "#e6d8e2")
    yield ball(skin, (1.9, 2.5, 1.7), (1.7, 2.5, 0)).ring(r.pick(6, 7, 8))
    yield lathe(skin, f"2.5,4 .8,5.6 .4,6.6 .45,{r(7, 8.2)}")


@family
def kiwi_fruit(r: Dice) -> Parts:
    yield ball(r.deal(BROWN, OAK), (4, r(3.5, 5), 4), dome=True).turned("x", -90)
    yield disc(LIME, 3.7, 0.3, axis="z")
    yield disc(CREAM, 1, 0.45, axis="z")
    yield ball(BLACK, (0.18, 0.36, 0.18), (0, 1.7, 0.14)).ring(r.pick(10, 12, 14), "z")


@family
def raspberry(r: Dice) -> Parts:
    flesh = r.deal("#d02c55", RED, "#b81f48")
    yield ball(flesh, (2.4, 3, 2.4), (0, 3.2, 0))
    for radius, y, count in ((0.8, 0.6, 4), (1.8, 1.8, 7), (2.4, 3.2, 9), (2.4, 4.6, 9), (1.6, 5.7, 7)):
        yield ball(flesh, 0.95, (radius, y, 0)).ring(count).turned("y", r(0, 60))
    yield ball(GREEN, (1.3, 0.25, 0.55), (1.1, 6.6, 0)).ring(5)
    yield rod(GREEN, (0, 6, 0), (0.3, 8, 0), 0.24)


@family
def pea_pod(r: Dice) -> Parts:
    yield tube(r.deal(GREEN, FOREST), "-5,1,0 -3,0,0 0,-.2,0 3,0,0 5,.8,0", 0.2, 1.1, 1.2, 1.1, 0.2)
    count = r.pick(4, 5)
    yield ball(LIME, 0.78, (-0.7 * (count - 1), 0.55, 0.5)).row(count, x=1.4)


@family
def burrito(r: Dice) -> Parts:
    w = r(1.7, 2.1)
    yield lathe(r.deal(CREAM, TAN), f".6,-4.6 {w},-3.6 {w},3.6").turned("x", 90)
    yield lathe(STEEL, f".7,-4.7 {w + 0.1},-3.7 {w + 0.1},{r(-2, 0)}").turned("x", 90)
    for i, filling in enumerate((RED, GREEN, BROWN, YELLOW)):
        yield ball(filling, 0.62, (w * 0.52, 0, 3.6)).ring(2, "z").turned("z", 45 * i)


@family
def toast(r: Dice) -> Parts:
    outline = symmetric("3.3,-3.8 3.3,1.4 4,2.2 3.7,3.4 2,4")
    yield slab(r.deal(BROWN, OAK), outline, 0.9, "y")
    yield slab(r.pick(TAN, "#e8c483"), outline * 0.88, 1.05, "y")
    yield box(YELLOW, (1.9, 0.5, 1.6), (0, 0.7, 0)).turned("y", r(0, 90))


@small
def grapes(r: Dice) -> Parts:
    skin = r.deal(PURPLE, LIME, WINE)
    for level, count in enumerate((1, 3, 5, 6, 7, 5)):
        yield ball(skin, 0.9, (0.32 * count * (count > 1), level * 1.25, 0)).ring(count).turned("y", r(0, 60))
    yield tube(BROWN, "0,1,0 0,8,0 .8,8.8,0", 0.9, 0.25, 0.25)
    yield ball(GREEN, (1.4, 0.3, 1), (-1.1, 7.4, 0.3))


@small
def taco(r: Dice) -> Parts:
    arc = [(4.5 * np.cos(a), 4.5 * np.sin(a)) for a in np.linspace(0, np.pi, 11)]
    yield slab(r.deal(GOLD, YELLOW, TAN), arc, 0.35).turned("x", 9).at(0, 0, 0.5).mirror("z")
    yield ball(BROWN, (4.2, 4.1, 0.9), dome=True)
    for index, (x, y) in enumerate(arc[1:-1]):
        yield ball(GREEN, (0.85, 0.8, 0.9), (x * 0.97, y * 0.97, 0))
        yield ball((RED, YELLOW)[index % 2], 0.5, (x * 1.08, y * 1.08, r(-0.5, 0.5)))


@small
def lollipop(r: Dice) -> Parts:
    sweet, size = r.deal(RED, PINK, BLUE), r(2.5, 3.1)
    yield rod(WHITE, (0, -7, 0), ORIGIN, 0.25)
    yield disc(WHITE, size, 0.9, axis="z")
    spiral = [(a / 16 * size * np.cos(a), a / 16 * size * np.sin(a), 0.3) for a in np.linspace(0.5, 15.5, 44)]
    yield tube(sweet, spiral, 0.35, smooth=0).mirror("z")


@small
def milkshake(r: Dice) -> Parts:
    yield lathe(GLASS, "1.7,0 1.5,.4 .5,.7 .6,1.5 1.1,1.8")
    yield lathe(r.deal(PINK, BROWN, CREAM), "1,1.7 1.5,4 2.1,7")
    yield lathe(WHITE, "2.2,6.9 2.2,7.5 1.5,7.8 1.5,8.3 .7,8.6 .3,9.2")
    yield ball(RED, 0.55, (0, 9.4, 0))
    yield rod(RED, (0.9, 7, 0), (2, 10.6, 0), 0.2)


@small
def orange_juice(r: Dice) -> Parts:
    h = r(6, 8)
    yield lathe(GLASS, f"1.9,0 2.5,{h} 2.2,{h} 1.7,.5")
    yield lathe(ORANGE, f"2.05,.6 2.52,{h - 0.8}")
    yield tube(WHITE, f"0,4,0 -1,{h + 2},0 -2.5,{h + 2.3},0", 0.22)
    yield disc(ORANGE, 1.5, 0.4, (2.5, h, 0), "z")
    yield disc(YELLOW, 1.15, 0.52, (2.5, h, 0), "z")


@small
def cauliflower(r: Dice) -> Parts:
    yield ball(CREAM, 2.8, (0, 3, 0))
    for reach, y, count in ((2.3, 3.8, 9), (1.4, 5, 6), (0, 5.5, 1)):
        yield ball(WHITE, r(1, 1.25), (reach, y, 0)).ring(count)
    yield ball(GREEN, (0.5, 2.3, 1.7)).turned("z", -35).at(2.6, 1.9, 0).ring(r.deal(5, 6, 7))


@small
def radish(r: Dice) -> Parts:
    yield ball(r.deal(RED, WINE, RED), (2, r(1.9, 2.5), 2))
    yield rod(WHITE, (0, -1.6, 0), (0.3, -4, 0), 0.9, 0.13)
    yield rod(LIME, (0, 1.5, 0), (0.9, 4, 0), 0.22).ring(3)
    yield ball(GREEN, (0.3, 1.7, 0.95)).turned("z", -20).at(1.2, 4.8, 0).ring(3)


@small
def asparagus(r: Dice) -> Parts:
    count = r.deal(4, 5, 6)
    yield rod(LIME, (0.9, 0, 0), (1.2, 8, 0), 0.5, 0.38).ring(count)
    yield ball(FOREST, (0.55, 1.2, 0.55), (1.22, 8.6, 0)).ring(count)
    yield disc(r.deal(RED, TAN, PURPLE), 1.55, 0.7, (0, 3.3, 0))


@small
def roast_turkey(r: Dice) -> Parts:
    skin = r.deal(OAK, BRICK, BROWN)
    yield lathe(WHITE, "3.8,0 4.8,.5").scaled(0.9, 1, 1.1)
    yield ball(skin, (2.6, 2.3, 3.4), (0, 2.2, -0.3))
    yield tube(skin, "2.1,1.5,-.2 2.3,2.4,1.4 1.6,3.7,3.2", 0.8, 1.3, 0.45, smooth=0).mirror()
    yield rod(WHITE, (1.6, 3.7, 3.1), (1.3, 4.6, 4.2), 0.28).mirror()
    yield ball(WHITE, (0.6, 0.42, 0.42), (1.3, 4.6, 4.2)).mirror()
    yield ball(GREEN, 0.65, (3.5, 0.7, 0)).ring(r.deal(5, 7, 9))


@small
def lasagna(r: Dice) -> Parts:
    layers = r.deal(2, 3, 4)
    yield lathe(WHITE, "4,-.7 5.3,-.2")
    yield box(CREAM, (6.6, 0.5, 5.2)).row(layers + 1, y=1)
    yield box(BRICK, (6.3, 0.6, 4.9), (0, 0.5, 0)).row(layers, y=1)
    yield ball(GOLD, (3.1, 0.5, 2.4), (0, layers + 0.2, 0))
    yield ball(GREEN, (0.8, 0.3, 0.45), (0.6, layers + 0.75, 0)).ring(3)


@small
def jam_jar(r: Dice) -> Parts:
    h, jam = r(5, 6.5), r.deal(WINE, PURPLE, RED)
    yield lathe(jam, f"2.5,0 2.9,.5 2.9,{h - 0.8} 2.3,{h}")
    yield disc(CREAM, 2.97, 2.4, (0, h / 2 - 0.2, 0))
    yield ball(jam, (0.8, 0.8, 0.3), (0, h / 2 - 0.2, 2.9))
    yield disc(r.deal(GOLD, WHITE, STEEL), 2.6, 1, (0, h + 0.4, 0))


@family
def martini(r: Dice) -> Parts:
    w = r(3.2, 3.9)
    yield lathe(GLASS, f"2,0 2,.3 .25,.6 .25,4.4 {w},8")
    yield disc(r.deal(CREAM, PINK, "#d8e8b0"), w - 0.4, 0.3, (0, 7.92, 0))
    yield rod(BROWN, (0, 7.6, 0), (2.4, 9.8, 0), 0.15)
    yield ball(OLIVE, 0.65, (1, 8.5, 0))
