"""Reptiles, insects and things of the sea."""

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
    GREEN,
    LIME,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.mammals import eyes
from procedural.parts import Part, ball, box, disc, rod, slab, tube


def six_legs(colour: str, reach: float) -> Part:
    return (
        tube(colour, f".5,1.2,0 {reach - 0.6},1.5,0 {reach},0,.3", 0.2, smooth=0).row(3, z=1.2).at(0, 0, -1.2).mirror()
    )


@family
def turtle(r: Dice) -> Parts:
    skin, h = r.deal(LIME, GREEN, TAN), r(2.2, 3)
    yield ball(r.pick(FOREST, BROWN, OLIVE), (3, h, 3.5), (0, 1, 0), dome=True)
    yield disc(TAN, 3.15, 0.45, (0, 1, 0)).scaled(1, 1, 1.16)
    yield ball(OAK, (0.8, 0.3, 0.8)).turned("x", 35).at(0, 0.95 + h * 0.75, 1.9).ring(6).scaled(1, 1, 1.16)
    yield ball(skin, (1, 0.7, 0.9), (2.5, 0.4, 2.1)).mirror("xz")
    yield rod(skin, (0, 1, 3), (0, 1.7, 4.3), 0.65)
    yield ball(skin, (0.95, 0.85, 1.15), (0, 1.9, 4.7))
    yield eyes(0.7, 2.2, 5.2)


@family
def alligator(r: Dice) -> Parts:
    skin = r.deal(OLIVE, FOREST, GREEN)
    yield tube(skin, f"0,1,2.6 0,1,0 0,.9,-2.5 {r(-1.5, 1.5)},.6,-5.2", 0.75, 1.15, 0.85, 0.5, 0.16).scaled(1, 0.8, 1)
    yield slab(skin, "2.2,.3 5.2,.3 5.2,.6 3.2,.8 5.2,1.2 5.1,1.6 2.4,1.5", 1.25, "x")
    yield box(WHITE, (1.3, 0.4, 0.28), (0, 0.85, 3.7)).row(2, z=0.5)
    yield tube(skin, ".6,.8,1.3 1.6,.8,1.2 1.7,0,1.7", 0.38).row(2, z=-2.6).mirror()
    yield box(DARK, (0.45, 0.6, 0.5), (0, 1.6, 1.4), 0.3).row(5, y=-0.05, z=-0.75)
    yield ball(YELLOW, 0.27, (0.42, 1.55, 2.8)).mirror()


@small
def lizard(r: Dice) -> Parts:
    skin = r.deal(GREEN, LIME, OLIVE)
    yield tube(skin, f"0,1,3 0,1,0 0,.8,-2.5 {r(1, 2.5)},.4,-4.5 0,.4,-6.5", 0.65, 1.1, 0.7, 0.4, 0.16)
    yield ball(skin, (0.95, 0.7, 1.4), (0, 1.3, 3.5))
    yield tube(skin, ".4,1,1 2,1.1,1 2.2,.2,1.8", 0.35).mirror("xz").at(0, 0, 0.4)
    yield ball(skin, (0.6, 0.22, 0.6), (2.2, 0.2, 1.9)).mirror("xz").at(0, 0, 0.4)
    yield ball(YELLOW, 0.33, (0, 1.75, -1)).row(4, z=0.9)
    yield eyes(0.65, 1.7, 3.8, 0.27)


@family
def ladybug(r: Dice) -> Parts:
    yield ball(r.deal(RED, RED, RED, ORANGE), (3.3, 3.3, 3.3), (0, 0.8, 0), dome=True)
    yield ball(BLACK, (1.7, 1.3, 1.4), (0, 1.6, 3.2))
    yield ball(WHITE, 0.42, (0.8, 2.1, 4.1)).mirror()
    for turn, tilt in ((40, 48), (90, 25), (95, 62), (145, 48)):
        yield (
            ball(BLACK, (0.7, 0.3, 0.7), (0, 3.13, 0))
            .turned("x", tilt + r(-4, 4))
            .turned("y", turn)
            .at(0, 0.8, 0)
            .mirror()
        )
    yield tube(BLACK, "2,1,-1.7 3.7,.9,-1.7 4.1,0,-1.7", 0.24).row(3, z=1.7).mirror()
    yield rod(BLACK, (0.5, 2.4, 3.7), (1.2, 3.7, 4.7), 0.17).mirror()


@family
def dragonfly(r: Dice) -> Parts:
    body = r.deal(BLUE, TEAL, GREEN, RED, PURPLE)
    yield rod(body, (0, 0, 1), (0, 0.2, -5), 0.42, 0.22)
    yield ball(body, (0.7, 0.7, 1.5), (0, 0, 1.6))
    yield ball(NAVY, 0.58, (0.4, 0.2, 3.2)).mirror()
    for angle, z in ((-r(8, 20), 2.1), (r(10, 22), 1.1)):
        yield ball(GLASS, (2.4, 0.18, 0.7), (2.5, 0, 0)).turned("y", angle).at(0, 0.4, z).mirror()


@small
def butterfly(r: Dice) -> Parts:
    wing, lift = r.deal(ORANGE, BLUE, PURPLE), r(10, 25)
    for x, y, size in ((2.5, 1.6, 2.3), (1.8, -1.7, 1.7)):
        yield disc(BLACK, size + 0.2, 0.3, (x, y, 0), "z").turned("y", -lift).mirror()
        yield disc(wing, size - 0.15, 0.42, (x - 0.1, y, 0), "z").turned("y", -lift).mirror()
        yield disc(WHITE, size / 4, 0.54, (x + 0.7, y * 1.3, 0), "z").turned("y", -lift).mirror()
    yield ball(BLACK, (0.55, 2.8, 0.6), (0, 0, 0.2))
    yield rod(BLACK, (0, 2.3, 0.2), (0.9, 4.7, 0.2), 0.15).mirror()


@small
def beetle(r: Dice) -> Parts:
    yield ball(r.deal(FOREST, NAVY, WALNUT), (1.4, 1.5, 2.8), (0.7, 1.7, -0.9)).mirror()
    yield ball(BLACK, (1.6, 1.1, 1.3), (0, 1.7, 1.9))
    yield tube(BLACK, f".5,1.7,2.6 1.5,2,3.9 .3,2.3,{r(4.5, 5.5)}", 0.4, 0.17).mirror()
    yield six_legs(BLACK, 3.3)


@family
def starfish(r: Dice) -> Parts:
    skin = r.deal(ORANGE, RED, PINK, PURPLE, GOLD)
    yield tube(skin, f"0,0,0 0,0,2.6 {r(-0.9, 0.9)},0,5", 1.6, 0.35).scaled(1, 0.6, 1).ring(5)
    yield ball(CREAM, 0.26, (0, 0.8, 0.9)).row(3, y=-0.13, z=0.85).ring(5)


@small
def seahorse(r: Dice) -> Parts:
    skin = r.deal(ORANGE, YELLOW, PINK)
    path = "0,8.5,0 0,7,-.8 0,5,.8 0,2.8,-.8 0,.4,-.6 0,0,1.4 0,1.6,1.7 0,1.6,.5"
    yield tube(skin, path, 0.7, 1.4, 0.9, 0.5, 0.35, 0.25, smooth=2)
    yield ball(skin, (0.85, 1, 1.2), (0, 8.6, 0.3))
    yield rod(skin, (0, 8.4, 1), (0, 7.7, 2.9), 0.4, 0.35)
    yield slab(BRICK, "-.4,6 -2.6,6.3 -2.6,4 -.4,4.5", 0.3, "x")
    yield slab(BRICK, ".6,9.2 .2,10.3 -.3,9.6 -1.2,9.8 -1,8.9 -1.8,8.4 -.5,7.8", 0.3, "x")
    yield eyes(0.72, 8.8, 0.7)


@small
def lobster(r: Dice) -> Parts:
    shell = r.deal(RED, BRICK, RED)
    yield ball(shell, (1.2, 1.1, 2.2), (0, 1.3, 0.4))
    yield ball(shell, (1, 0.8, 0.7), (0, 1.2, -1.8)).row(3, 0, -0.2, -0.85)
    yield slab(shell, "0,-3.3 1.5,-5.2 -1.5,-5.2", 0.4, "y", (0, 0.7, 0))
    yield six_legs(shell, 2.6)
    yield tube(shell, ".5,1.2,1.6 2.4,1.3,2 2.4,1.3,3.4", 0.4).mirror()
    yield tube(shell, "0,0,3 .8,0,4 .3,0,5.6", 0.5, 0.7, 0.15).mirror().at(2.4, 1.3, 0).mirror()
    yield eyes(0.5, 2, 1.9, 0.27)
