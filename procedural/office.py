"""Things from the desk, the classroom and the studio."""

from procedural.colours import (
    BLACK,
    BLUE,
    BRIGHT,
    BROWN,
    CREAM,
    DARK,
    FOREST,
    GLASS,
    GOLD,
    GREEN,
    GREY,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WOOD,
)
from procedural.families import Dice, Parts, family, small
from procedural.parts import ball, box, disc, lathe, rod, slab, torus, tube


@small
def printer(r: Dice) -> Parts:
    yield box(r.deal(STEEL, DARK, CREAM), (8.5, r(3.4, 4), 5.5))
    yield box(BLACK, (6, 1.1, 0.3), (0, -0.5, 2.7))
    yield box(WHITE, (4.6, 0.3, 3), (0, -0.7, 3.8))
    yield box(WHITE, (4.6, 3.6, 0.3)).turned("x", -18).at(0, 3, -2.2)
    yield box(GLASS, (1.8, 0.7, 0.3), (2.7, 1, 2.75))


@small
def computer_mouse(r: Dice) -> Parts:
    yield ball(r.deal(WHITE, GREY, RED), (2.5, r(2, 2.6), 4), dome=True)
    yield disc(BLACK, 0.8, 0.6, (0, 1.55, 1.9), "x")
    yield ball(BLACK, (2.55, 0.5, 4.05))
    yield tube(DARK, "0,.3,3.8 0,.3,5.5 2,.3,6 3,.3,5", 0.18)


@small
def stapler(r: Dice) -> Parts:
    yield box(BLACK, (2.2, 0.7, 9.5))
    yield box(DARK, (1.8, 1.8, 1.6), (0, 1, -3.8))
    tilt = -r(8, 16)
    yield box(STEEL, (1.3, 0.7, 8), (0, 0, 4)).turned("x", tilt).at(0, 1.2, -4)
    yield box(r.deal(RED, BLUE, BLACK), (2.1, 1.1, 8.8), (0, 0.8, 4), 0.88).turned("x", tilt).at(0, 1.2, -4)


@small
def clipboard(r: Dice) -> Parts:
    yield box(r.deal(OAK, BROWN, BLUE), (6.8, 9.4, 0.35))
    yield box(WHITE, (5.6, 7.8, 0.3), (0, -0.3, 0.15))
    yield box(STEEL, (3.2, 1.6, 0.8), (0, 4.3, 0.25), 0.5)
    yield box(GREY, (4.2, 0.3, 0.3), (0, 2.2, 0.22)).row(r.deal(3, 4, 5), y=-1.2)


@small
def envelope(r: Dice) -> Parts:
    paper = r.deal(WHITE, CREAM, TAN)
    yield box(paper, (9.5, 6, 0.35))
    yield slab(paper, "-4.7,3 4.7,3 0,-.6", 0.35, at=(0, 0, 0.2))
    yield rod(GREY, (4.5, 2.8, 0.25), (0, -0.6, 0.25), 0.14).mirror()
    yield disc(RED, 0.85, 0.4, (0, -0.4, 0.4), "z")


@small
def crayon(r: Dice) -> Parts:
    wax = r.deal(RED, BLUE, GREEN)
    yield lathe(wax, ".8,0 .8,8 .6,8 .2,10")
    yield disc(BLACK, 0.87, 0.4, (0, 1.2, 0)).row(2, y=5.6)
    yield ball(WHITE, (0.5, 1.7, 0.3), (0, 4, 0.65))


@small
def paint_palette(r: Dice) -> Parts:
    outline = "-5,0 -4,2.6 -1,3.6 2.5,3.2 4.8,1.4 4.8,-.8 3.4,-1.4 2,-1.2 1.6,-2.2 1.6,-3.2 -1,-3.6 -4,-2.5"
    yield slab(r.deal(TAN, OAK, CREAM), outline, 0.4)
    yield disc(WALNUT, 0.6, 0.5, (2.9, 0, 0), "z")
    for colour, (x, y) in zip(
        BRIGHT[:5], ((-1.4, -2.2), (-3.4, -0.9), (-3.1, 1.4), (-0.9, 2.3), (1.5, 2)), strict=True
    ):
        yield ball(colour, (r(0.7, 1), 0.8, 0.4), (x, y, 0.2))


@small
def chalkboard(r: Dice) -> Parts:
    wood = r.deal(OAK, TAN, BROWN)
    yield box(wood, (9, 5.8, 0.4), (0, 5.5, 0))
    yield box(r.deal(FOREST, BLACK, FOREST), (8.1, 4.9, 0.55), (0, 5.5, 0))
    yield rod(wood, (4.3, 4.5, 0), (4.3, 0, 1.4), 0.27).mirror("xz")
    for y in (6.9, 5.8, 4.7):
        yield box(WHITE, (r(2.5, 5.5), 0.28, 0.3), (-0.6, y, 0.2))


@family
def easel(r: Dice) -> Parts:
    wood, w = r.deal(*WOOD), r(4.6, 6)
    yield rod(wood, (0, 9, -1.4), (0, 0, -4), 0.3, sides=4)
    front = [
        rod(wood, (2.4, 0, 0), (0.1, 9.8, 0), 0.32, sides=4).mirror(),
        box(wood, (w + 0.4, 0.4, 1.2), (0, 3.4, 0.4)),
    ]
    canvas = [box(WHITE, (w, 4.4, 0.4), (0, 5.8, 0.4)), box(GLASS, (w - 0.8, 2.2, 0.3), (0, 6.5, 0.52))]
    for part in [*front, *canvas, box(GREEN, (w - 0.8, 1.4, 0.3), (0, 4.7, 0.52))]:
        yield part.turned("x", -9)


@family
def laptop_computer(r: Dice) -> Parts:
    shell, lean = r.deal(STEEL, GREY, DARK, WHITE, STEEL), r(5, 25)
    yield box(shell, (9, 0.45, 6.2), (0, 0, 3))
    yield box(BLACK, (0.8, 0.3, 0.7), (-3.5, 0.2, 0.9)).row(8, x=1).row(4, z=0.85)
    yield box(GREY, (2.6, 0.3, 1.4), (0, 0.13, 5))
    for part in (box(shell, (9, 6, 0.4), (0, 3, 0)), box(r.pick(BLUE, NAVY, TEAL), (8.2, 5, 0.3), (0, 3.1, 0.12))):
        yield part.turned("x", -lean)


@family
def calculator(r: Dice) -> Parts:
    shell = r.deal(DARK, BLACK, STEEL, NAVY, CREAM)
    yield box(shell, (6.2, 9.4, r(0.8, 1.2)))
    yield box("#b5cba5", (5, 1.7, 0.5), (0, 3.1, 0.45))
    yield box(r.unlike((WHITE, DARK), shell), (1, 1, 0.6), (-2, -3.5, 0.55)).row(3, x=1.35).row(4, y=1.45)
    yield box(r.pick(ORANGE, RED), (1, 1, 0.6), (2.05, -3.5, 0.55)).row(4, y=1.45)


@family
def typewriter(r: Dice) -> Parts:
    yield slab(r.deal(BLACK, TEAL, RED, OLIVE, GREY), "-3,0 4,0 4,.8 .6,2.2 .2,3.3 -3,3.3", 8, "x")
    yield disc(CREAM, 0.35, 0.7, (-3.15, 1.25, 3.4)).row(8, x=0.9).row(3, y=0.42, z=-1)
    yield disc(BLACK, 0.7, 9.6, (0, 3.7, -1.8), "x")
    yield box(WHITE, (5, r(3, 4.4), 0.3)).turned("x", -12).at(0, 5, -2.4)


@family
def file_cabinet(r: Dice) -> Parts:
    shell, drawers = r.deal(GREY, STEEL, OLIVE, TAN, NAVY), r.deal(2, 3, 4, 4)
    yield box(DARK, (3.7, drawers * 2.4, 4.2), (0, drawers * 1.2, 0.1))
    yield box(shell, (4, drawers * 2.4 + 0.3, 4.3), (0, drawers * 1.2, -0.05))
    yield box(shell, (3.4, 2.1, 0.4), (0, 1.2, 2.25)).row(drawers, y=2.4)
    yield box(BLACK, (1.4, 0.3, 0.5), (0, 0.9, 2.55)).row(drawers, y=2.4)
    yield box(WHITE, (1, 0.45, 0.3), (0, 1.65, 2.4)).row(drawers, y=2.4)


@family
def globe(r: Dice) -> Parts:
    stand = r.deal(GOLD, WALNUT, STEEL, BLACK, BROWN)
    yield lathe(stand, "2.2,-5.6 2,-5.1 .4,-4.6 .35,-3.4")
    yield tube(stand, "0,-2.8,0 0,-3.8,0 -2.8,-3.2,0 -4.1,0,0 -2.8,3.2,0 0,3.9,0 0,2.8,0", 0.24)
    yield ball(BLUE, 3.1)
    for i in range(9):
        size = r(1.75, 2)
        yield ball(GREEN, size, (0, 0, 3.3 - size)).turned("x", r(-55, 55)).turned("y", i // 2 * 80 + r(-12, 12))


@small
def water_cooler(r: Dice) -> Parts:
    yield box(r.deal(WHITE, STEEL, CREAM), (3.2, 6, 3.2), (0, 3, 0))
    yield lathe(GLASS, ".6,6 1.5,6.8 1.5,9.4 1.1,9.8")
    yield torus(BLUE, 1.42, 0.17, (0, 7.6, 0)).row(2, y=1)
    yield box(DARK, (2.2, 2, 0.3), (0, 4.2, 1.55))
    for x, colour in ((-0.5, RED), (0.5, BLUE)):
        yield box(colour, (0.5, 0.7, 0.7), (x, 4.7, 1.8))
