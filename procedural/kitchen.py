"""Kitchenware."""

from procedural.colours import (
    BLACK,
    BLUE,
    BRICK,
    BROWN,
    CREAM,
    DARK,
    FOREST,
    GLASS,
    GOLD,
    GREY,
    LIME,
    OAK,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WINE,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, torus, tube


@small
def teapot(r: Dice) -> Parts:
    china, h = r.deal(WHITE, TEAL, RED), r(2.3, 3)
    yield ball(china, (3, h, 3))
    yield disc(china, 1.8, 0.6, (0, 0.2 - h, 0))
    yield ball(GOLD, (1.6, 0.7, 1.6), (0, h - 0.3, 0))
    yield ball(china, 0.5, (0, h + 0.6, 0))
    yield tube(china, "2.3,-.8,0 4,-.5,0 4.2,1.5,0 5.1,2,0", 0.9, 0.35)
    yield torus(china, 1.5, 0.33, (-3.3, 0.2, 0), "z")


@small
def teacup(r: Dice) -> Parts:
    china, h = r.deal(WHITE, PINK, GLASS), r(3.6, 4.5)
    yield lathe(china, "2.5,0 4.8,.5 4.8,.8 2,.5")
    yield lathe(china, f"1.5,.4 2.8,1.8 3.3,{h} 3,{h} 2,1.8")
    yield disc(BROWN, 2.85, 0.3, (0, h - 0.6, 0))
    yield torus(GOLD, 3.15, 0.2, (0, h, 0))
    yield torus(china, 1, 0.27, (3.8, h - 1.4, 0), "z")


@small
def coffee_maker(r: Dice) -> Parts:
    case = r.deal(BLACK, RED, STEEL)
    yield box(case, (5, 0.9, 6.4))
    yield box(case, (5, 8, 2), (0, 4, -2.2))
    yield box(case, (5.1, 2.2, 6.2), (0, 7.2, -0.2))
    yield lathe(WALNUT, "1.6,.4 2.1,1.5 2,3", (0, 0, 1))
    yield lathe(GLASS, "2,3 1.4,4.6", (0, 0, 1))
    yield lathe(DARK, "1.5,4.6 1.5,5 .5,5.1 1.4,6.2", (0, 0, 1))
    yield torus(DARK, 1.2, 0.28, (2.3, 3, 1.2), "z")
    yield box(LIME, (1.8, 0.7, 0.3), (0, 7.2, 2.9))


@small
def stand_mixer(r: Dice) -> Parts:
    case = r.deal(RED, TEAL, CREAM)
    yield box(case, (4.2, 0.8, 7.5))
    yield rod(case, (0, 0, -2.6), (0, 6.4, -2.3), 1.3, 1.1)
    yield ball(case, (1.7, 1.5, 4), (0, 6.8, 0))
    yield lathe(STEEL, "1.1,.3 2.2,1.5 2.5,4 2.2,4 1.5,1.8", (0, 0, 1.4))
    yield rod(GREY, (0, 1.5, 1.4), (0, 6, 1.4), 0.9, 0.3)
    yield disc(STEEL, 0.65, 0.6, (0, 6.8, 3.9), "z")


@small
def rolling_pin(r: Dice) -> Parts:
    yield disc(r.deal(TAN, OAK, CREAM), r(0.9, 1.2), 6, axis="x")
    yield tube(r.deal(BROWN, RED, WALNUT), "2.9,0,0 3.5,0,0 4.5,0,0 5.2,0,0", 0.3, 0.35, 0.55, 0.35).mirror()


@small
def ladle(r: Dice) -> Parts:
    metal = r.deal(STEEL, OAK, STEEL)
    yield lathe(metal, ".5,0 1.6,.5 2.2,1.9 1.9,1.9 1.3,.8 .3,.4")
    yield tube(metal, "0,1.6,-2 0,8,-3 0,9.6,-3.6 0,9,-4.5", 0.28)
    yield rod(r.deal(BLACK, RED, BROWN), (0, 5.5, -2.6), (0, 8.2, -3.1), 0.45)


@small
def wok(r: Dice) -> Parts:
    yield lathe(r.deal(BLACK, DARK, GREY), "1,0 2.8,.8 3.9,2.4 3.6,2.4 2.5,1 .8,.4")
    yield rod(OAK, (3.6, 2.2, 0), (r(6.5, 7.8), 3.1, 0), 0.4)
    yield torus(DARK, 0.8, 0.2, (-4.2, 2.3, 0))


@small
def colander(r: Dice) -> Parts:
    metal = r.deal(STEEL, RED, TEAL)
    yield lathe(metal, "2.2,0 1.8,.7 3.2,2 4,4.4 3.7,4.4 2.9,2.2 1,1.1")
    yield torus(metal, 1, 0.22, (4.5, 4.2, 0)).mirror()
    yield ball(BLACK, 0.28, (3.2, 2.5, 0)).row(2, 0.33, 1).ring(14)


@small
def grater(r: Dice) -> Parts:
    yield box(STEEL, (4.6, 7, 3.4), (0, 3.5, 0), 0.72)
    yield tube(r.deal(BLACK, RED, OAK), "-1.3,6.8,0 -1.4,9,0 1.4,9,0 1.3,6.8,0", 0.35)
    yield box(DARK, (0.6, 0.35, 0.3), (-1.05, 1, 1.6)).row(3, 1.05).row(5, 0, 1.2, -0.08).mirror("z")
    yield box(DARK, (0.3, 0.35, 1.7), (2.17, 1.3, 0)).row(4, -0.13, 1.4).mirror()


@small
def pitcher(r: Dice) -> Parts:
    clay, w = r.deal(WHITE, BLUE, BRICK), r(2.5, 3.1)
    yield lathe(clay, f"1.9,0 {w},2 {w - 0.2},4 1.7,6.3 2.1,8 1.8,8 1.3,6")
    yield rod(clay, (1.4, 6.8, 0), (2.9, 8.1, 0), 0.8, 0.35)
    yield tube(clay, "-1.7,7,0 -4.4,7.4,0 -4.2,3.5,0 -2.2,2.6,0", 0.38, smooth=2)


@small
def pepper_mill(r: Dice) -> Parts:
    h = r(6, 8)
    yield lathe(
        r.deal(BROWN, BLACK, OAK),
        f"1.7,0 1.7,1.2 1,{h / 2} 1.5,{h - 0.5} .8,{h} 1.5,{h + 0.8} 1.3,{h + 1.7} .3,{h + 2.1}",
    )
    yield ball(STEEL, 0.45, (0, h + 2.3, 0))
    yield disc(STEEL, 1.2, 0.35, (0, h, 0))


@small
def thermos(r: Dice) -> Parts:
    w = r(1.6, 2)
    yield disc(r.deal(FOREST, RED, BLUE), w, 6.5, (0, 3.5, 0))
    yield disc(STEEL, w + 0.08, 0.7, (0, 0.3, 0))
    yield lathe(STEEL, f"{w + 0.1},6.7 {w + 0.1},7.4 {w - 0.3},9.5")
    yield tube(BLACK, "1.4,6,0 3.2,6,0 3.2,2,0 1.4,2,0", 0.3)


@small
def cooler(r: Dice) -> Parts:
    case, w = r.deal(BLUE, RED, TEAL), r(7, 9)
    yield box(case, (w - 0.5, 4.6, 4.8), (0, 2.3, 0), 1.06)
    yield box(WHITE, (w + 0.3, 1.1, 5.4), (0, 5.1, 0), 0.95)
    yield tube(WHITE, f"{w / 2},3.6,0 {w / 2 + 0.2},7.4,0 0,7.4,0", 0.28, smooth=0).mirror()
    yield box(STEEL, (1, 1.3, 0.4), (0, 4.4, 2.65))


@small
def toaster_oven(r: Dice) -> Parts:
    yield box(r.deal(STEEL, RED, WHITE), (9, 5, 5.5))
    yield box(BLACK, (6, 3.6, 0.3), (-1, -0.1, 2.75))
    yield box(ORANGE, (5, 0.3, 0.4), (-1, -1.1, 2.75)).row(2, y=1.1)
    yield box(STEEL, (5, 0.4, 0.9), (-1, 1.3, 3))
    yield disc(DARK, 0.5, 0.7, (3.3, -1.4, 2.9), "z").row(3, y=1.4)
    yield box(BLACK, (0.8, 0.6, 0.8), (3.6, -2.7, 2)).mirror("xz")


@family
def teakettle(r: Dice) -> Parts:
    shell, w = r.deal(STEEL, RED, TEAL, BRICK, BLUE), r(3, 3.5)
    yield lathe(shell, f"{w - 0.3},0 {w},.6 {w - 0.3},2.6 1.8,4 .3,4.4")
    yield tube(shell, "2.2,1.5,0 4,2.2,0 4.8,4,0", 0.85, 0.4)
    yield tube(BLACK, "2,3.4,0 2.3,7,0 -2.3,7,0 -2,3.4,0", 0.34, smooth=2)
    yield ball(BLACK, 0.5, (0, 4.7, 0))


@family
def wineglass(r: Dice) -> Parts:
    w = r(2, 2.6)
    yield lathe(GLASS, f"2,0 2,.3 .25,.7 .25,4.2 {w * 0.8},5.2 {w},6.8 {w - 0.3},9.5 {w - 0.6},9.5 {w - 0.35},7")
    yield lathe(r.deal(WINE, WINE, GOLD), f".5,4.25 {w * 0.8 + 0.07},5.2 {w + 0.07},6.8 {w},7.5")
