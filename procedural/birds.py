"""Birds of the farm, the shore and the sky."""

import numpy as np

from procedural.colours import (
    BLACK,
    BRICK,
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
    PINK,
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
from procedural.mammals import eyes
from procedural.parts import ball, disc, rod, slab, torus, tube


def flying(r: Dice, body: str, wing: str, head: str, beak: str, bill: float = 1.1) -> Parts:
    lift = r.deal(15, 28, 42)
    yield ball(body, (1.1, 1.1, 2.4))
    yield ball(head, 0.95, (0, 0.7, 2.3))
    yield rod(beak, (0, 0.65, 3), (0, 0.3, 3.1 + bill), 0.42, 0.15)
    yield eyes(0.66, 1, 2.8, 0.18)
    outline = "0,1.2 3,1.9 6,.8 5,.3 5.4,-.3 4.3,-.4 4.4,-1.1 3.2,-.9 2.8,-1.5 0,-1"
    yield slab(wing, outline, 0.38, "y").turned("z", lift).mirror()
    yield slab(head, "0,-1 1.3,-4 0,-4.4 -1.3,-4", 0.38, "y")


def swimmer(body: str, head: float) -> Parts:
    yield ball(body, (2.4, 2, 3.1), (0, 2, 0))
    yield rod(body, (0, 2.3, -2), (0, 4, -3.8), 1.3, 0.2)
    yield ball(body, (0.6, 1.1, 1.8), (2.15, 2.3, -0.2)).mirror()
    yield ball(body, head, (0, 5, 1.6))
    yield ball(ORANGE, (0.95, 0.35, 1.1), (0, 4.7, 1.7 + head))
    yield eyes(head * 0.55, 5.5, 1.6 + head * 0.72, 0.28)


def bird(r: Dice, body: str, wing: str, neck: str, beak: str, leg: float, rise: float, bill: float) -> Parts:
    """A standing bird with legs `leg` long, whose head is `rise` above its body."""
    y = leg + 1.4
    head = y + rise * r(0.9, 1.1)
    yield ball(body, (1.7, 1.6, r(2.4, 2.8)), (0, y, 0))
    yield ball(wing, (0.5, 1.05, 2.1), (1.45, y + 0.2, -0.5)).mirror()
    yield rod(wing, (0, y + 0.2, -1.8), (0, y + 1.2, -3.7), 1, 0.25)
    yield tube(neck, [(0, y, 1.4), (0, y + rise * 0.4, 2.5), (0, head, 2.2)], 0.9, 0.5, 0.5)
    yield ball(neck, (0.8, 0.85, 1), (0, head, 2.4))
    yield rod(beak, (0, head - 0.1, 3), (0, head - 0.3, 3.3 + bill), 0.45, 0.16)
    yield eyes(0.63, head + 0.25, 2.8, 0.2)
    yield rod(beak, (0.7, y, 0), (0.7, 0.1, 0), 0.22).mirror()
    yield slab(beak, "0,-.4 .6,1.1 -.6,1.1", 0.3, "y", (0.7, 0.1, 0)).mirror()


@small
def eagle(r: Dice) -> Parts:
    yield from flying(r, WALNUT, r.deal(WALNUT, BROWN, WALNUT), WHITE, YELLOW)
    yield rod(YELLOW, (0.5, -0.7, 0), (0.5, -1.8, 0.5), 0.3).mirror()


@small
def dove(r: Dice) -> Parts:
    yield from flying(r, WHITE, WHITE, WHITE, PINK, 0.6)


@small
def hummingbird(r: Dice) -> Parts:
    parts = [*flying(r, GREEN, TEAL, FOREST, BLACK, 3), ball(RED, 0.75, (0, 0.05, 2.3))]
    yield from (part.scaled(0.8, 1.15, 1).turned("x", -25) for part in parts)


@small
def seagull(r: Dice) -> Parts:
    yield from bird(r, WHITE, r.deal(GREY, STEEL, GREY), WHITE, YELLOW, 1.5, 2, 1.1)


@small
def crow(r: Dice) -> Parts:
    yield from bird(r, BLACK, r.deal(BLACK, DARK, NAVY), BLACK, DARK, 1.2, 1.9, 1.2)


@small
def flamingo(r: Dice) -> Parts:
    y = r(5, 5.8)
    yield ball(PINK, (1.2, 1.2, 2.1), (0, y, 0))
    yield rod(PINK, (0, y, -1.2), (0, y - 0.3, -3), 0.9, 0.15)
    yield tube(PINK, "0,0,1.4 0,1,3 0,2.6,1.2 0,4.4,1.3 0,4.3,2.5", 0.5, 0.35, 0.4, smooth=2).at(0, y, 0)
    yield ball(PINK, 0.62, (0, y + 4.2, 2.4))
    yield tube(BLACK, "0,4.2,2.8 0,4,3.6 0,3.2,3.6", 0.35, 0.15).at(0, y, 0)
    yield rod(BRICK, (0.4, y, 0), (0.4, 0, 0), 0.19)
    yield tube(BRICK, f"-.4,{y},0 -.4,3,{r.deal(-1.8, -1, -0.3)} -.4,2,.6", 0.19, smooth=0)
    yield slab(BRICK, "0,-.4 .6,1 -.6,1", 0.3, "y", (0.4, 0, 0))


@small
def pelican(r: Dice) -> Parts:
    yield from bird(r, WHITE, r.deal(GREY, DARK, STEEL), WHITE, ORANGE, 1, 3.4, 3)
    yield ball(YELLOW, (0.5, 0.95, 1.7), (0, 5.05, 4.3))


@small
def vulture(r: Dice) -> Parts:
    yield from bird(r, r.deal(WALNUT, BLACK, DARK), BLACK, PINK, TAN, 1.2, 3.1, 0.9)
    yield torus(WHITE, 0.85, 0.5, (0, 3.9, 2.1))


@small
def rooster(r: Dice) -> Parts:
    body = r.deal(BRICK, WHITE, BROWN)
    yield from bird(r, body, WALNUT, r.deal(GOLD, ORANGE, CREAM), YELLOW, 1.6, 2.8, 0.5)
    yield ball(RED, (0.28, 0.75, 0.4), (0, 6.7, 1.9)).row(3, z=0.5)
    yield ball(RED, (0.3, 0.6, 0.35), (0, 5, 3))
    for step in range(3):
        yield tube(FOREST, f"0,3.3,-1.8 0,{7.4 - step * 1.2},-2.8 0,{5.8 - step * 1.5},-5", 0.6, 0.6, 0.2, smooth=2)


@small
def turkey(r: Dice) -> Parts:
    yield from bird(r, WALNUT, BROWN, STEEL, GOLD, 1.2, 2.8, 0.5)
    yield ball(RED, (0.35, 0.9, 0.4), (0, 4.5, 3))
    for angle in np.linspace(-85, 85, r.deal(7, 8, 9)):
        yield ball(BRICK, (0.8, 2.2, 0.3), (0, 2.3, 0)).turned("z", angle).at(0, 3, -2)
        yield ball(CREAM, (0.65, 0.5, 0.35), (0, 4.2, 0)).turned("z", angle).at(0, 3, -2)


@small
def duck(r: Dice) -> Parts:
    yield from swimmer(r.deal(YELLOW, WHITE, YELLOW), r(1.5, 1.9))


@small
def puffin(r: Dice) -> Parts:
    yield ball(BLACK, (2, 2.9, 2), (0, 3.4, 0))
    yield ball(WHITE, (1.6, 2.3, 1.4), (0, 3.2, 0.9))
    yield ball(BLACK, 1.5, (0, 6.8, 0.4))
    yield ball(WHITE, 1, (0.6, 6.7, 0.8)).mirror()
    yield slab(ORANGE, f"1.5,7.5 2.6,7.2 {r(3.2, 3.7)},6.4 1.5,5.8", 0.7, "x")
    yield ball(ORANGE, (0.7, 0.5, 1.2), (0.8, 0.5, 0.7)).mirror()
    yield rod(BLACK, (0, 2.4, -1), (0, 1.2, -3), 1, 0.2)
    yield eyes(1.3, 7, 1.35)


@family
def goose(r: Dice) -> Parts:
    body = r.deal(WHITE, WHITE, STEEL)
    yield from bird(r, body, r.pick(body, GREY), body, ORANGE, 1.2, 4, 1)


@family
def mallard(r: Dice) -> Parts:
    yield from bird(r, r.deal(STEEL, TAN, OAK), BROWN, FOREST, GOLD, 0.7, 2.4, 1.1)


@family
def ostrich(r: Dice) -> Parts:
    yield from bird(r, r.deal(BLACK, DARK, WALNUT), r.pick(WHITE, DARK), PINK, TAN, 3.6, 4.4, 0.7)


@family
def heron(r: Dice) -> Parts:
    yield from (part.scaled(0.8, 1, 0.85) for part in bird(r, STEEL, r.deal(GREY, DARK), WHITE, GOLD, 3.6, 3.8, 2.3))


@family
def owl(r: Dice) -> Parts:
    coat, w = r.deal(BROWN, OAK, GREY, WALNUT, STEEL), r(2.5, 2.9)
    yield ball(coat, (w, 3.3, 2.4), (0, 3.3, 0))
    yield ball(CREAM, (1.8, 2.3, 1.4), (0, 3, 1.25))
    yield ball(coat, (2.6, 2.1, 2.2), (0, 6.9, 0.1))
    yield ball(r.unlike(WOOD, coat), (0.7, 2.3, 1.6), (w - 0.2, 3.4, -0.2)).mirror()
    yield rod(coat, (1.4, 8.2, 0.2), (2.2, r(9.3, 10), 0.2), 0.75, 0.1).mirror()
    yield disc(r.pick(WHITE, YELLOW), 0.95, 0.9, (1, 7.1, 1.9), "z").mirror()
    yield eyes(1, 7.1, 2.2, 0.48)
    yield rod(ORANGE, (0, 6.6, 2.1), (0, 5.8, 2.7), 0.45, 0.1)
    yield ball(ORANGE, (0.7, 0.4, 1), (1, 0.3, 1)).mirror()
