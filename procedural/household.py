"""Appliances and things about the home."""

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    BROWN,
    CREAM,
    DARK,
    GLASS,
    GOLD,
    GREEN,
    GREY,
    NAVY,
    OAK,
    PINK,
    PURPLE,
    RED,
    STEEL,
    TAN,
    TEAL,
    WHITE,
    WINE,
    WOOD,
    YELLOW,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, slab, symmetric, torus, tube
from procedural.vehicles import wheels


def dial(y: float, z: float, radius: float) -> Parts:
    """A clock face and its hands."""
    yield disc(WHITE, radius, 0.3, (0, y, z), "z")
    yield (
        slab(BLACK, "-.07,-.07 .55,-.07 .55,.07 .07,.07 .07,.75 -.07,.75", 0.3)
        .scaled(radius, radius, 1)
        .at(0, y, z + 0.15)
    )
    yield box(DARK, (0.28, 0.35, 0.3), (0, radius * 0.87, 0.06)).ring(12, "z").at(0, y, z)


@family
def alarm_clock(r: Dice) -> Parts:
    metal = r.pick(GOLD, STEEL)
    yield disc(r.deal(*BRIGHT), 3.3, 2.2, axis="z")
    yield from dial(0, 1.05, 2.8)
    yield ball(metal, (1.5, 1.3, 1.5), (0, 3.2, 0), dome=True).turned("z", r(30, 38)).mirror()
    yield rod(metal, (1.6, -2.4, 0), (2.5, -4, 0), 0.38).mirror()


@family
def wall_clock(r: Dice) -> Parts:
    yield torus(r.deal(BLACK, BROWN, RED, OAK, NAVY), 4.3, r(0.4, 0.7), axis="z")
    yield from dial(0, 0, 4.1)


@family
def hourglass(r: Dice) -> Parts:
    frame = r.deal(*WOOD, GOLD)
    yield disc(frame, 2.9, 0.7, (0, 4.3, 0)).mirror("y")
    yield rod(frame, (2.45, -4, 0), (2.45, 4, 0), 0.23).ring(r.pick(3, 4))
    yield lathe(GLASS, "1.9,-2.2 .3,0 1.9,2.2 1.9,4")
    yield lathe(r.pick(YELLOW, TAN), "1.95,-4 1.95,-2.2 1.4,-1.4")


@family
def lightbulb(r: Dice) -> Parts:
    w = r(2.6, 3.1)
    yield lathe(
        r.deal(YELLOW, "#fbec96", CREAM), f"1.2,2.2 1.5,3.7 {w * 0.9},5.4 {w},6.8 {w * 0.85},8.3 1.4,9.3 .1,9.6"
    )
    yield lathe(r.pick(STEEL, GREY), ".4,0 1.1,.5 1.3,.8 1.1,1.1 1.3,1.4 1.1,1.7 1.3,2 1.3,2.4")


@family
def sewing_machine(r: Dice) -> Parts:
    shell = r.deal(WHITE, BLACK, CREAM, TEAL, BLACK)
    yield box(r.pick(OAK, shell), (9.4, 0.9, 4.4))
    yield slab(shell, "1.8,0 4,0 4,5.8 -3.8,5.8 -3.8,2.7 -2.3,2.7 -2.1,4 1.6,4", 2.1)
    yield rod(STEEL, (-3, 0.4, 0), (-3, 3, 0), 0.18)
    yield disc(STEEL, 1.4, 0.7, (4.3, 4.4, 0), "x")
    yield disc(r.pick(*BRIGHT), 0.5, 1.3, (r(0.5, 2.5), 6.4, 0))
    yield disc(GOLD, 0.7, 0.4, (2.9, 3, 1.1), "z")


@family
def hair_dryer(r: Dice) -> Parts:
    shell = r.deal(PINK, RED, DARK, TEAL, PURPLE)
    yield lathe(shell, f".8,-3 1.8,-2.2 1.9,-.5 1.2,{r(2.8, 3.6)}").turned("z", -90)
    yield rod(BLACK, (2.6, 0, 0), (4.8, 0, 0), 1.2, 0.95)
    yield rod(shell, (-1, -1, 0), (-1.8, -6, 0), 0.85, 0.7)
    yield box(BLACK, (0.5, 1, 0.6), (-0.55, -3, 0))


@family
def ironing_board(r: Dice) -> Parts:
    h = r(4.8, 6)
    yield slab(r.deal(BLUE, TEAL, PINK, GLASS, GREY), symmetric("1.5,-5 1.5,2 1,4 .3,5"), 0.4, "y", (0, h, 0))
    yield rod(STEEL, (0.6, h, 2.4), (0.6, 0, -3), 0.2).mirror("xz")
    yield disc(DARK, 0.24, 3.2, (0, 0, 3), "x").mirror("z")


@family
def rocking_chair(r: Dice) -> Parts:
    wood, h = r.deal(*WOOD, WHITE), r(8.5, 9.6)
    yield tube(wood, "2.2,1.3,-4.4 2.2,0,-1.8 2.2,0,1.6 2.2,1,3.6", 0.3).mirror()
    yield box(r.pick(wood, RED, BLUE), (4.8, 0.6, 4.2), (0, 3.3, 0))
    yield tube(wood, "2.2,.2,1.7 2.2,5.3,1.8 2.2,5.3,-2.3", 0.3, smooth=0).mirror()
    yield tube(wood, f"2.2,.2,-1.7 2.2,3.3,-1.9 2.2,{h},-3", 0.3, smooth=0).mirror()
    yield rod(wood, (-1.1, 3.3, -1.9), (-1.1, h - 0.4, -2.9), 0.26).row(3, x=1.1)
    yield box(wood, (4.8, 1, 0.55), (0, h - 0.3, -2.95))


@family
def toilet_tissue(r: Dice) -> Parts:
    w = r(3, 3.7)
    yield lathe(WHITE, f"1.3,0 {w},0 {w},6.4 1.3,6.4", loop=True)
    yield lathe(OAK, "1,-.05 1.35,-.05 1.35,6.45 1,6.45", loop=True)
    yield box(WHITE, (r(4, 5), 6.3, 0.3), (2, 3.2, w - 0.2))


@family
def water_faucet(r: Dice) -> Parts:
    metal, h = r.deal(STEEL, GOLD, GREY, STEEL, DARK), r(6, 8.5)
    yield box(metal, (7, 0.7, 2.2), taper=0.9)
    yield tube(metal, f"0,0,0 0,{h},0 0,{h},4.4 0,{h - 3},4.4", 0.58, smooth=2)
    yield lathe(metal, ".6,0 .4,1.4 1,1.5 1,2.1", (2.4, 0, 0)).mirror()
    yield disc(RED, 0.6, 0.3, (-2.4, 2.15, 0))
    yield disc(BLUE, 0.6, 0.3, (2.4, 2.15, 0))


@small
def vacuum_cleaner(r: Dice) -> Parts:
    case = r.deal(RED, BLUE, PURPLE)
    yield ball(case, (1.8, 1.7, 2.5), (0, 1.9, -2))
    yield from wheels(1.6, 1.2, -2.7)
    yield tube(DARK, "0,2.8,-1 0,7,-1.5 0,8.4,.6 0,6.5,1.8", 0.38, smooth=2)
    yield rod(STEEL, (0, 6.6, 1.8), (0, 0.5, 4), 0.28)
    yield box(case, (3.6, 0.8, 1.4), (0, 0.4, 4))


@small
def broom(r: Dice) -> Parts:
    yield rod(r.deal(OAK, BROWN, RED), (0, 3, 0), (0, 10.5, 0), 0.22)
    yield lathe(r.deal(GOLD, TAN, YELLOW), f"{r(1.7, 2.3)},0 1.2,2.6 .3,3.6").scaled(1, 1, 0.45)
    yield disc(RED, 1.35, 0.4, (0, 2.4, 0)).scaled(1, 1, 0.5)


@small
def dustpan(r: Dice) -> Parts:
    case = r.deal(RED, BLUE, GREEN)
    yield slab(case, "-2.4,-2 2.4,-2 3.2,3.5 -3.2,3.5", 0.3, "y")
    yield slab(case, "-2,0 3.5,0 -2,2", 0.3, "x").turned("y", 8).at(2.6, 0, 0).mirror()
    yield box(case, (4.9, 2, 0.3), (0, 1, -2))
    yield rod(case, (0, 1.6, -2), (0, 2.4, -6), 0.45)
    yield box(BLACK, (6.4, 0.35, 0.6), (0, 0, 3.5))


@small
def remote_control(r: Dice) -> Parts:
    yield box(r.deal(BLACK, DARK, GREY), (3.2, 0.9, 10))
    yield disc(RED, 0.42, 0.4, (0.8, 0.5, -4.2))
    yield torus(STEEL, 0.8, 0.28, (0, 0.5, -2.3))
    yield box(WHITE, (0.6, 0.4, 0.6), (-0.95, 0.5, 0)).row(3, 0.95).row(r.deal(3, 4, 5), z=1)


@small
def pocket_watch(r: Dice) -> Parts:
    metal = r.deal(GOLD, STEEL, GOLD)
    yield disc(metal, 3.5, 1.1, axis="z")
    yield disc(WHITE, 2.9, 1.25, axis="z")
    yield box(BLACK, (0.27, 0.5, 0.3), (0, 2.4, 0.6)).ring(12, "z")
    for length in (1.4, 2):
        yield box(BLACK, (0.3, length, 0.3), (0, length / 2, 0.65)).turned("z", r(0, 360))
    yield disc(metal, 0.55, 1.1, (0, 3.8, 0))
    yield torus(metal, 0.95, 0.22, (0, 5, 0), "z")


@small
def hairbrush(r: Dice) -> Parts:
    case = r.deal(PINK, OAK, PURPLE)
    yield disc(case, 1.8, 0.7, axis="z").scaled(1, 1.4, 1)
    yield rod(case, (0, -2, 0), (0, -7, 0), 0.4, 0.6)
    yield rod(BLACK, (-0.8, -1.5, 0), (-0.8, -1.5, 1.4), 0.17).row(3, 0.8).row(5, y=0.75)


@small
def perfume(r: Dice) -> Parts:
    yield ball(r.deal(PINK, PURPLE, GLASS), (2.9, r(2.6, 3.2), 1.8))
    yield box(GOLD, (2.6, 0.7, 1.8), (0, -2.7, 0))
    yield lathe(GOLD, ".9,2.3 .9,3.6 .5,3.7 .6,4.9")
    yield rod(GOLD, (-1, 4.4, 0), (2, 4.4, 0), 0.22)
    yield ball(WINE, (1.3, 0.9, 0.9), (2.9, 4.3, 0))


@small
def bouquet(r: Dice) -> Parts:
    yield lathe(r.deal(CREAM, TAN, WHITE), "1,0 .5,1.8 2.7,6")
    yield torus(RED, 0.6, 0.3, (0, 1.8, 0))
    yield ball(GREEN, (3, 1.3, 3), (0, 6.2, 0))
    yield ball(r.deal(RED, PINK, PURPLE), 1, (2.1, 7.1, 0)).ring(6)
    yield ball(YELLOW, 0.85, (0.8, 7.8, 0)).ring(3)


@small
def crib(r: Dice) -> Parts:
    wood = r.deal(WHITE, TAN, BROWN)
    yield box(r.deal(PINK, GLASS, CREAM), (8.4, 1, 4.6), (0, 1.9, 0))
    yield box(wood, (0.5, 6.2, 0.5), (4.3, 3.1, 2.3)).mirror("xz")
    yield box(wood, (0.35, 4.4, 4.6), (4.3, 3.6, 0)).mirror()
    yield box(wood, (8.6, 0.4, 0.4), (0, 5.4, 2.3)).mirror("z")
    yield box(wood, (0.33, 4, 0.33), (-3.3, 3.4, 2.3)).row(7, 1.1).mirror("z")
