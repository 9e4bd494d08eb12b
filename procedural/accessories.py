"""Headwear, footwear, gloves and bags."""

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    BROWN,
    CLOTH,
    CREAM,
    DARK,
    GLASS,
    GOLD,
    GREEN,
    GREY,
    LEATHER,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    PINK,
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
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, symmetric, torus, tube


def boot(colour: str, h: float) -> Parts:
    yield rod(colour, (0, 0.4, -1.6), (0, h, -1.7), 1.5)
    yield ball(colour, (1.55, 2.2, 3.4), (0, 0.2, 0.4), dome=True)
    yield disc(BROWN, 1.65, 0.5).scaled(1, 1, 2.2).at(0, 0, 0.3)
    yield disc(BLACK, 1.15, 0.3, (0, h - 0.05, -1.7))
    yield box(DARK, (1.5, 0.3, 0.4), (0, 2.7, -0.2)).row(3, y=0.65)


@small
def sock(r: Dice) -> Parts:
    wool, h = r.deal(WHITE, RED, BLUE), r(6, 8)
    yield tube(wool, f"0,{h},0 0,2.5,0 0,1,.4 0,.8,4", 1.3, 1.2, 1.3, 1.1, sides=12)
    yield ball(GOLD, 1.17, (0, 0.8, 4))
    yield ball(GOLD, 1.15, (0, 1.3, -0.05))
    yield disc(GOLD, 1.36, 0.5, (0, h - 0.4, 0)).row(2, y=-1)


@small
def scarf(r: Dice) -> Parts:
    wool = r.deal(RED, GREEN, BLUE)
    yield torus(wool, 2, 0.75).scaled(1, 1.4, 1)
    for x, length, z in ((0.9, 7, 2.5), (-1, r(4, 5.5), 2.3)):
        yield box(wool, (1.7, length, 0.6), (x, -length / 2, z))
        yield box(WHITE, (1.8, 0.5, 0.7), (x, 0.6 - length, z)).row(3, y=1.1)


@small
def necktie(r: Dice) -> Parts:
    silk, w = r.deal(RED, NAVY, TEAL), r(1.1, 1.5)
    yield slab(silk, symmetric(f"0,0 {w},1.3 .4,7 .85,8.2 0,8.2"), 0.5)
    yield torus(silk, 1.3, 0.22, (0, 9.3, 0), "z")
    yield slab(GOLD, "-.8,0 .8,.7 .8,1.1 -.8,.4", 0.6, at=(0, 1.4, 0)).row(3, y=1.3)


@small
def top_hat(r: Dice) -> Parts:
    h = r(5.5, 7.5)
    yield disc(BLACK, 4.3, 0.4)
    yield lathe(BLACK, f"2.5,0 2.5,2 2.9,{h}")
    yield disc(r.deal(RED, WHITE, PURPLE), 2.62, 1.2, (0, 0.8, 0))


@small
def fedora(r: Dice) -> Parts:
    felt = r.deal(BROWN, GREY, TAN)
    yield disc(felt, r(4.3, 4.9), 0.35).scaled(0.9, 1, 1)
    yield lathe(felt, "2.9,0 2.4,3 1.8,3.4 .3,2.6").scaled(0.85, 1, 1)
    yield lathe(BLACK, "3,.1 2.85,1.1").scaled(0.85, 1, 1)


@small
def sombrero(r: Dice) -> Parts:
    yield lathe(r.deal(TAN, GOLD, CREAM), f"3.5,0 5,.9 4.9,1.2 3.5,.45 1.9,.5 1.3,3 .6,{r(3.8, 4.8)}")
    yield torus(RED, 4.95, 0.25, (0, 1.1, 0))
    yield torus(GREEN, 1.8, 0.3, (0, 0.9, 0))
    yield torus(RED, 1.6, 0.25, (0, 1.5, 0))


@small
def tiara(r: Dice) -> Parts:
    metal = r.deal(GOLD, STEEL, GOLD)
    yield torus(metal, 4, 0.3)
    for step in range(-3, 4):
        h = 4 - abs(step) * 0.85
        yield slab(metal, f"-.5,0 .5,0 .8,{h / 2} 0,{h} -.8,{h / 2}", 0.35, at=(0, 0, 4)).turned("y", step * 22)
        yield ball(r.deal(PINK, BLUE, RED), 0.42, (0, h / 2, 4.2)).turned("y", step * 22)


@small
def ice_skate(r: Dice) -> Parts:
    yield from boot(r.deal(WHITE, BLACK, PINK), r(4.6, 5.6))
    yield slab(STEEL, "-4,-2.7 3.8,-2.7 5,-1.2 3.6,-1.8 -4,-1.8", 0.35, "x")
    yield box(STEEL, (0.45, 2, 0.8), (0, -1, 2)).mirror("z")


@small
def roller_skate(r: Dice) -> Parts:
    yield from boot(r.deal(WHITE, TEAL, RED), r(4.6, 5.6))
    yield disc(r.deal(PINK, YELLOW, ORANGE), 0.9, 0.9, (1.3, -1.1, 2), "x").mirror("xz")
    yield box(STEEL, (2, 1.1, 4.6), (0, -0.7, 0))


@small
def sandal(r: Dice) -> Parts:
    strap = r.deal(BROWN, BLACK, RED)
    yield slab(TAN, symmetric("0,-5 1.4,-4.4 1.5,-1 2,2.5 1.4,4.5 0,5"), 0.7, "y")
    yield tube(strap, "-1.7,0,0 -1.4,1.8,0 1.4,1.8,0 1.7,0,0", 0.25).scaled(1, 1, 2.2).at(0, 0, 2.6).row(2, z=-2)
    yield torus(strap, 1.4, 0.3, (0, 2.5, -3))
    yield box(strap, (0.3, 2.5, 0.8), (1.35, 1.25, -3)).mirror()


@small
def handbag(r: Dice) -> Parts:
    hide = r.deal(RED, BROWN, PINK)
    yield box(hide, (8, 5, 3.2), taper=0.78)
    yield tube(WALNUT, f"-2,2,.9 -1.8,{r(5, 6.5)},.8 1.8,6,.8 2,2,.9", 0.25, smooth=2).mirror("z")
    yield box(GOLD, (1.1, 1, 0.4), (0, 1, 1.4))


@small
def briefcase(r: Dice) -> Parts:
    yield box(r.deal(BROWN, BLACK, OAK), (9, 6, r(1.8, 2.6)))
    yield tube(WALNUT, "-1.5,2.9,0 -1.4,4.4,0 1.4,4.4,0 1.5,2.9,0", 0.32)
    yield box(GOLD, (0.9, 1, 2.8), (2.6, 2.4, 0)).mirror()
    yield box(GOLD, (0.8, 0.8, 2.7), (4.2, -2.7, 0)).mirror()


@small
def suitcase(r: Dice) -> Parts:
    shell = r.deal(RED, TEAL, NAVY)
    yield box(shell, (5, 6.6, 2.8))
    yield box(shell, (0.5, 5.6, 3.3), (-1.5, 0, 0)).row(4, 1)
    yield rod(STEEL, (1.1, 3, -1), (1.1, 6, -1), 0.2).mirror()
    yield box(BLACK, (2.8, 0.5, 0.5), (0, 6, -1))
    yield disc(BLACK, 0.5, 0.5, (1.9, -3.6, 0.9), "x").mirror("xz")


@small
def goggles(r: Dice) -> Parts:
    yield torus(r.deal(BLACK, BROWN, BLUE), 3.3, 0.22).scaled(1, 2.5, 1)
    yield disc(r.deal(GOLD, DARK, RED), 1.7, 1.6, (1.7, 0, 3.1), "z").mirror()
    yield disc(GLASS, 1.3, 0.4, (1.7, 0, 3.85), "z").mirror()


@small
def gas_mask(r: Dice) -> Parts:
    yield ball(r.deal(OLIVE, DARK, GREY), (3, 3.8, 2.6))
    yield disc(BLACK, 1.2, 1.4, (1.3, 0.9, 2), "z").mirror()
    yield disc(GLASS, 0.9, 0.3, (1.3, 0.9, 2.7), "z").mirror()
    yield rod(BLACK, (0, -1.3, 1.6), (0, -2.2, 3.6), 1.3, 1)
    yield rod(STEEL, (1.3, -1.8, 1.3), (3, -2.8, 2.5), 1.15).mirror()


@small
def football_helmet(r: Dice) -> Parts:
    yield ball(r.deal(RED, NAVY, GOLD), (3.2, 3.3, 3.6))
    yield torus(WHITE, 3.1, 0.3, axis="x").scaled(1.7, 1, 1.08)
    yield ball(BLACK, (2.3, 1.8, 1.6), (0, -0.7, 2.25))
    yield tube(STEEL, "-2.8,-.7,1 -2.4,-1,4.6 2.4,-1,4.6 2.8,-.7,1", 0.22).row(2, 0, -1.2, -0.1)
    yield rod(STEEL, (1, -1, 4.6), (1, -2.2, 4.5), 0.2).mirror()


@family
def bow_tie(r: Dice) -> Parts:
    cloth, h = r.deal(RED, BLACK, BLUE, WINE, PURPLE), r(2, 2.8)
    yield rod(cloth, ORIGIN, (5, 0, 0), 0.6, h).scaled(1, 1, 0.35).mirror()
    yield ball(cloth, (1, 1.2, 0.9))


@family
def baseball_cap(r: Dice) -> Parts:
    cloth = r.deal(*CLOTH)
    yield ball(cloth, (3.2, 3.5, 3.3), dome=True)
    yield disc(r.pick(cloth, WHITE, DARK), 2.8, 0.35).scaled(1, 1, r(1.1, 1.3)).at(0, 0.15, 3)
    yield ball(cloth, 0.4, (0, 3.5, 0))
    yield ball(WHITE, (0.8, 0.8, 0.3)).turned("x", -25).at(0, 1.6, 2.8)


@family
def cowboy_hat(r: Dice) -> Parts:
    felt = r.deal(BROWN, TAN, OAK, DARK, WALNUT)
    brim = lathe(felt, ".5,0 2.5,0 3.7,0 4.7,0 4.7,.4 3.7,.4 2.5,.4 .5,.4")
    brim.vertices[:, 1] += r(0.011, 0.018) * abs(brim.vertices[:, 0]) ** 3
    yield brim.scaled(0.9, 1, 1.05)
    yield lathe(felt, "2.3,.1 2,3.2 1.4,3.6 .3,3").scaled(0.9, 1, 1.15)
    yield disc(r.unlike(LEATHER, felt), 2.36, 0.6, (0, 0.8, 0)).scaled(0.9, 1, 1.15)


@family
def bowler_hat(r: Dice) -> Parts:
    felt = r.deal(BLACK, DARK, WALNUT, BLACK, NAVY)
    yield lathe(felt, f"4,0 {r(4.3, 4.8)},.6 4,.7 3,.4 3,2.4 2.6,3.6 1.6,4.4 .1,4.7")
    yield disc(r.pick(GREY, WINE), 3.1, 0.8, (0, 0.9, 0))


@family
def sunhat(r: Dice) -> Parts:
    ribbon, w = r.deal(RED, PINK, BLUE, BLACK, TEAL), r(4.6, 5.4)
    yield lathe(r.pick(TAN, CREAM), f"{w},-.5 {w},-.1 2.2,.5 2.1,1.8 1.4,2.6 .1,2.8")
    yield disc(ribbon, 2.3, 0.7, (0, 0.85, 0))
    yield ball(ribbon, (0.8, 0.5, 0.4), (0.7, 0.9, 2.3)).mirror()


@family
def beanie(r: Dice) -> Parts:
    wool, h = r.deal(*CLOTH), r(4.4, 5.4)
    trim = r.pick(WHITE, CREAM, wool)
    yield ball(wool, (3.3, h, 3.3), (0, 1, 0), dome=True)
    yield lathe(trim, "3.3,0 3.6,.3 3.6,1.6 3.2,1.9")
    yield ball(trim, r(0.9, 1.3), (0, h + 1.6, 0))


@family
def spectacles(r: Dice) -> Parts:
    frame, h = r.deal(BLACK, GOLD, BROWN, RED, NAVY), r(0.8, 1)
    yield torus(frame, 1.8, 0.27, (2.4, 0, 0), "z").scaled(1, h, 1).mirror()
    yield disc(GLASS, 1.7, 0.27, (2.4, 0, 0), "z").scaled(1, h, 1).mirror()
    yield tube(frame, "-.8,.4,0 0,.9,0 .8,.4,0", 0.24)
    yield tube(frame, "4.2,.4,0 4.3,.4,-5.5 4.2,-.9,-7", 0.23).mirror()


@family
def mitten(r: Dice) -> Parts:
    wool = r.deal(*CLOTH)
    yield lathe(wool, "1.8,1 2.4,4 2.3,6.5 1.5,8 .2,8.5").scaled(1, 1, 0.5)
    yield ball(wool, (0.95, 2.1, 0.9)).turned("z", -r(30, 45)).at(2.5, 4, 0)
    yield disc(r.pick(WHITE, CREAM), 2.15, r(1.4, 2), (0, 0.8, 0)).scaled(1, 1, 0.6)


@family
def boxing_glove(r: Dice) -> Parts:
    skin = r.deal(RED, BLUE, RED, BLACK, RED)
    yield ball(skin, (2.7, 3.2, 2.3), (0, 5.4, 0))
    yield ball(skin, (2.4, 1.7, 1.9), (0, 6.7, 1.2))
    yield ball(skin, (1, 1.9, 1.1)).turned("z", -15).at(2.4, 4.7, 1.1)
    yield disc(skin, 1.8, 3.4, (0, 1.7, 0))
    yield disc(WHITE, 1.92, r(0.8, 1.5), (0, 1.5, 0))


@family
def flip_flop(r: Dice) -> Parts:
    sole = r.deal(*BRIGHT)
    yield slab(sole, symmetric(".7,-5 1.5,-4.2 1.5,-1 2.1,2 1.9,4 .8,5"), r(0.5, 0.9), "y")
    yield tube(r.unlike((WHITE, BLACK, YELLOW), sole), "0,0,3.1 .2,1.4,2.5 1.4,1.5,.6 1.4,0,-.8", 0.3).mirror()


@family
def duffel_bag(r: Dice) -> Parts:
    w = r(2, 2.5)
    yield lathe(r.deal(*CLOTH), f"{w - 0.6},-4.7 {w},-4.2 {w},4.2 {w - 0.6},4.7").turned("z", 90)
    yield disc(BLACK, w + 0.1, 0.6, (1.9, 0, 0), "x").mirror()
    yield tube(BLACK, f"1.9,{w - 0.5},1 1.5,{w + 2},.4 -1.5,{w + 2},.4 -1.9,{w - 0.5},1", 0.24).mirror("z")


@family
def shopping_bag(r: Dice) -> Parts:
    w = r(2.6, 3.5)
    yield box(r.deal(TAN, RED, PINK, TEAL, OAK), (2 * w, 6.4, 2.8), (0, 3.2, 0), 1.06)
    yield box(WALNUT, (2 * w - 0.2, 0.3, 2.4), (0, 6.3, 0))
    yield tube(r.pick(WHITE, BLACK, BROWN), "1.4,5.5,1.45 1.4,9,1.3 -1.4,9,1.3 -1.4,5.5,1.45", 0.2, smooth=2).mirror(
        "z"
    )
