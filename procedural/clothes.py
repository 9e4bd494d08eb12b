"""Garments."""

from procedural.colours import (
    BLACK,
    BLUE,
    BROWN,
    CLOTH,
    CREAM,
    DARK,
    FOREST,
    GLASS,
    GOLD,
    GREY,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TAN,
    WALNUT,
    WHITE,
    WINE,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, slab, symmetric, torus, tube


def torso(cloth: str, sleeve: float, length: float = 6.5, hem: float = 2.3) -> Parts:
    """A top with its shoulders at y = 0, and sleeves `sleeve` long."""
    yield lathe(cloth, [(hem, -length), (2.3, -3), (2.5, -0.6), (1, 0.2)]).scaled(1, 1, 0.5)
    if sleeve:
        yield tube(cloth, [(1.5, -0.7, 0), (2.8, -1, 0), (2.9 + sleeve * 0.3, -1 - sleeve * 0.9, 0)], 0.9, 0.7).mirror()


def legwear(cloth: str, length: float, spread: float) -> Parts:
    yield lathe(cloth, "2.3,-2 2,0").scaled(1, 1, 0.58)
    yield rod(cloth, (1.1, -1.5, 0), (spread, -length, 0), 1.2, 1.3 - length * 0.05).mirror()


@family
def shirt(r: Dice) -> Parts:
    cloth = r.deal(*CLOTH)
    yield from torso(cloth, r(1.3, 1.9), r(5.8, 6.8))
    yield torus(r.unlike((WHITE, NAVY), cloth), 0.95, 0.25).scaled(1, 1, 0.7).at(0, 0.15, 0)


@family
def sweater(r: Dice) -> Parts:
    cloth = r.deal(*CLOTH)
    yield from torso(cloth, r(4.8, 5.5))
    yield disc(cloth, 0.9, r(0.6, 1.4), (0, 0.3, 0))
    yield disc(r.unlike((CREAM, NAVY), cloth), 2.46, 0.55, (0, -2.4, 0)).scaled(1, 1, 0.52).row(r.pick(1, 2, 3), y=-1.1)


@family
def blazer(r: Dice) -> Parts:
    yield from torso(r.deal(NAVY, DARK, BLACK, BROWN, GREY), 5.3, r(6.4, 7.2), 2.45)
    yield slab(WHITE, "-1,0 1,0 0,-3.6", 0.8, at=(0, 0, 0.9))
    yield slab(r.pick(RED, BLUE, WINE), symmetric(".2,-.1 .35,-2.2 0,-2.9"), 0.3, at=(0, 0, 1.3))
    yield ball(GOLD, 0.2, (0, -4.2, 1.15)).row(2, y=-0.9)


@family
def trench_coat(r: Dice) -> Parts:
    cloth = r.deal(TAN, OAK, OLIVE, NAVY, DARK)
    yield from torso(cloth, 5.2, r(9, 10), 3)
    yield lathe(cloth, "1,0 1.4,.9").scaled(1, 1, 0.7)
    yield disc(WALNUT, 2.55, 0.6, (0, -4.2, 0)).scaled(1, 1, 0.53)
    yield ball(BLACK, 0.22, (0.6, -1.2, 1.17)).row(3, y=-1).mirror()


@family
def life_jacket(r: Dice) -> Parts:
    cloth = r.deal(ORANGE, RED, ORANGE, YELLOW)
    yield slab(cloth, ".15,0 3,0 3,4 2.3,5 2.3,7.5 1.2,7.5 .15,5", 1.3, at=(0, 0, 1)).mirror()
    yield slab(cloth, symmetric("3,0 3,4 2.3,5 2.3,7.5 1.2,7.5 .8,7"), 1.4, at=(0, 0, -0.3))
    yield box(BLACK, (6.2, 0.5, 2.9), (0, 1.2, 0.33)).row(2, y=r(1.4, 2))
    yield box(WHITE, (0.9, 0.9, 0.3), (1.7, 5.8, 1.6)).mirror()


@family
def trousers(r: Dice) -> Parts:
    yield from legwear(r.deal(NAVY, BLUE, TAN, DARK, OLIVE), r(9, 10), r(1.4, 2))
    yield disc(WALNUT, 2.13, 0.5, (0, -0.3, 0)).scaled(1, 1, 0.6)
    yield box(GOLD, (0.7, 0.6, 0.3), (0, -0.3, 1.25))


@small
def hoodie(r: Dice) -> Parts:
    cloth = r.deal(GREY, RED, BLUE)
    yield from torso(cloth, r(4.8, 5.5))
    yield ball(cloth, (1.7, 1.8, 1.5), (0, 1.1, -0.2))
    yield ball(BLACK, (1.1, 1.2, 0.7), (0, 1.1, 0.75))
    yield box(DARK, (2.8, 1.4, 0.4), (0, -4.8, 1.05), 0.7)
    yield rod(WHITE, (0.5, -0.2, 1.15), (0.5, -2.3, 1.25), 0.15).mirror()


@small
def shorts(r: Dice) -> Parts:
    yield from legwear(r.deal(BLUE, RED, OLIVE), r(4.2, 5.2), 1.5)
    yield lathe(WHITE, "2.1,-.4 2.05,.15").scaled(1, 1, 0.6)
    yield rod(WHITE, (0, -0.2, 1.25), (0.4, -1.4, 1.35), 0.13).mirror()


@small
def overalls(r: Dice) -> Parts:
    cloth = r.deal(BLUE, NAVY, OLIVE)
    yield from legwear(cloth, 7.5, 1.5)
    yield box(cloth, (3, 2.6, 0.4), (0, 1, 0.85), 0.85).mirror("z")
    yield tube(cloth, "1,2,.9 1.1,4.2,.7 1.1,4.2,-.7 1,2,-.9", 0.28).mirror()
    yield ball(GOLD, 0.3, (1, 2, 1.1)).mirror()
    yield box(GLASS, (1.3, 1, 0.3), (0, 0.8, 1.05))


@small
def tuxedo(r: Dice) -> Parts:
    yield from torso(BLACK, 5.5, r(6.3, 7.5))
    yield slab(WHITE, "-1.2,0 1.2,0 0,-4.4", 0.8, at=(0, 0, 0.95))
    yield slab(r.deal(BLACK, RED, WINE), "0,0 .9,.45 .9,-.45", 0.4, at=(0, -0.5, 1.4)).mirror()
    yield ball(BLACK, 0.17, (0, -1.6, 1.35)).row(2, y=-0.9)
    yield disc(WHITE, 0.9, 0.6, (0, 0.3, 0))


@small
def bathrobe(r: Dice) -> Parts:
    cloth = r.deal(WHITE, PINK, GLASS)
    yield from torso(cloth, 4.8, 9.5, 2.9)
    yield lathe(STEEL, "2.5,-4.3 2.45,-3.7").scaled(1, 1, 0.55)
    yield rod(STEEL, (0, -4, 1.4), (0.7, -6.5, 1.45), 0.25).mirror()
    yield tube(STEEL, "0,.2,-.6 1.4,.2,0 1,-1,1.2 0,-3.8,1.2", 0.38).mirror()


@small
def kimono(r: Dice) -> Parts:
    cloth = r.deal(RED, PINK, NAVY)
    yield from torso(cloth, 0, 10, 2.2)
    yield slab(cloth, f"1.5,-.2 5.4,-1.1 5.4,{r(-6, -5)} 3,-5 2,-2.5", 1.1).mirror()
    yield lathe(GOLD, "2.45,-4.6 2.45,-3").scaled(1, 1, 0.55)
    yield tube(WHITE, "1,.2,0 .9,-.7,1.2 -.2,-3,1.15", 0.27).mirror()


@small
def wedding_dress(r: Dice) -> Parts:
    w = r(3.4, 4.4)
    yield lathe(WHITE, f"{w},0 {w - 0.6},2.5 2.2,5 .95,6.3 1.5,8 1.3,8.6").scaled(1, 1, 0.8)
    yield ball(WHITE, 0.75, (1.6, 8.4, 0)).mirror()
    yield torus(r.deal(PINK, GOLD, CREAM), 1, 0.27, (0, 6.3, 0))
    yield ball(CREAM, 0.6, (w - 0.3, 0.4, 0)).ring(18).scaled(1, 1, 0.8)


@small
def vest(r: Dice) -> Parts:
    cloth = r.deal(BROWN, NAVY, WINE)
    yield slab(cloth, "0,.6 1,0 2.8,.8 2.6,4.4 1.9,5.4 2.1,7.4 1.1,7.6 0,3.8", 2.2).mirror()
    yield box(DARK, (3, 4, 0.4), (0, 5.2, -0.85))
    yield ball(GOLD, 0.25, (0, 1.3, 1.15)).row(3, y=1)
    yield box(TAN, (1.2, 0.3, 0.3), (1.6, 2.2, 1.1)).mirror()


@small
def apron(r: Dice) -> Parts:
    cloth = r.deal(RED, WHITE, FOREST)
    yield slab(cloth, symmetric("0,0 2.9,.2 2.6,4.6 1.6,5.4 1.4,7.4 0,7.4"), 0.4)
    yield tube(TAN, "1.2,7.2,0 1.2,9.6,0 -1.2,9.6,0 -1.2,7.2,0", 0.2)
    yield tube(TAN, "2.4,4.5,0 3.9,4.5,0 4,2.2,0", 0.2).mirror()
    yield box(TAN, (r(2.2, 3.4), 1.7, 0.3), (0, 2.6, 0.25))
