"""Cars, working vehicles and other things on wheels."""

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
    LEATHER,
    LIME,
    NAVY,
    OLIVE,
    ORANGE,
    PAINT,
    PINK,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WINE,
    YELLOW,
)
from procedural.families import Dice, Parts, Prop, broad, describe, family, small
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, torus, tube


def wheels(x: float, radius: float, *positions: float, width: float = 0.8, hub: str = STEEL) -> Parts:
    """Pairs of wheels that stand on y = 0, at each z of `positions`."""
    for z in positions:
        yield disc(BLACK, radius, width, (x, radius, z), "x").mirror()
        yield disc(hub, radius * 0.55, width + 0.16, (x, radius, z), "x").mirror()


def cabin(
    paint: str,
    w: float,
    y: float,
    h: float,
    back: float,
    front: float,
    rake: float = 0.7,
    tail: float = 0.2,
    glass: str = GLASS,
) -> Parts:
    """Windows under a roof. `w` is half the width; `rake` and `tail` are how far the front and back lean in."""
    yield slab(glass, [(back, y - 0.05), (front, y - 0.05), (front - rake, y + h), (back + tail, y + h)], 2 * w, "x")
    start, end = back + tail, front - rake
    yield box(paint, (2 * w + 0.2, 0.32, end - start + 0.3), (0, y + h + 0.1, (start + end) / 2))
    for low, high in ((back + 0.1, start + 0.1), (front - 0.1, end - 0.1), ((start + end) / 2,) * 2):
        yield rod(paint, (w - 0.06, y - 0.1, low), (w - 0.06, y + h, high), 0.22, sides=4).mirror()


def chassis(paint: str, w: float, top: float, radius: float, nose: float = 0.3, axle: float = 3.1) -> Parts:
    """A body 10 long with wheels, lamps and bumpers."""
    low = radius * 0.75
    outline = [(-5, low), (5, low), (5, top - nose), (2.8, top), (-4.7, top), (-5, top - 0.2)]
    yield slab(paint, outline, 2 * w, "x")
    yield from wheels(w - 0.2, radius, axle, -axle)
    yield box(DARK, (2 * w + 0.1, 0.4, 0.5), (0, low + 0.1, 4.95)).mirror("z")
    yield box(CREAM, (0.8, 0.4, 0.3), (w - 0.6, top - nose - 0.3, 5)).mirror()
    yield box(RED, (0.8, 0.4, 0.3), (w - 0.6, top - 0.55, -5)).mirror()


def tracks(length: float) -> Parts:
    yield box(BLACK, (1.2, 1.6, length), (1.7, 0.8, 0)).mirror()
    yield from wheels(1.7, 0.8, -length / 2, 0, length / 2, width=1.2, hub=GREY)


@broad(80)
def car(r: Dice) -> Prop:
    styles = {  # Wheel radius, body height, cabin height, and where the cabin ends and starts.
        "sedan car": (0.9, 2.1, 1.3, -3.2, 2.3),
        "hatchback car": (1.05, 2.4, 1.6, -4.6, 2.4),
        "estate car": (0.9, 2.1, 1.3, -4.7, 2.2),
        "low sports car": (0.85, 1.8, 0.9, -3.2, 1.8),
        "off-road car": (1.3, 3, 1.5, -4.6, 2),
        "pickup car": (1.1, 2.4, 1.4, -1.2, 2.4),
        "convertible car": (0.9, 2.1, 1, -2.6, 1.8),
        "compact car": (1.25, 2.9, 2, -4.2, 2.9),
    }
    name, paint = r.deal(*styles), r.pick(*PAINT, RED, BLUE, STEEL, DARK, WINE)
    radius, top, h, back, front = styles[name]
    radius, top, h, front = radius * r(0.9, 1.1), top * r(0.97, 1.12), h * r(0.9, 1.15), front + r(-0.4, 0.3)
    w, features = r(1.95, 2.35) + 0.4 * (name == "compact car"), []
    parts = list(chassis(paint, w, top, radius, r(0.1, 0.55), r(2.8, 3.3)))
    if name == "convertible car":
        parts.append(box(GLASS, (2 * w - 0.4, 1.4, 0.3)).turned("x", -30).at(0, top + 0.45, front))
        parts.append(box(BLACK, (2 * w - 0.7, 0.3, 4.2), (0, top - 0.08, -0.6)))
        parts.append(
            box(r.pick(TAN, BROWN), (1.3, 1.2, 0.6), (0.9, top + 0.4, -0.4)).mirror().row(r.pick(1, 2), z=-1.9)
        )
        features.append("an open top")
    else:
        tail = r(0.9, 1.5) if name in ("sedan car", "low sports car", "hatchback car", "compact car") else r(0.1, 0.4)
        parts += cabin(paint, w - 0.25, top, h, back, front, r(0.6, 1.4), tail, r.unlike((GLASS, NAVY), paint))
    if name == "pickup car":
        parts += [
            box(paint, (0.35, 0.8, 3.8), (w - 0.18, top + 0.2, -3)).mirror(),
            box(paint, (2 * w, 0.8, 0.35), (0, top + 0.2, -4.8)),
        ]
        features.append("an open bed")
    elif back > -4 and r.chance(0.55):
        parts += [
            box(DARK, (2 * w, 0.3, 0.9), (0, top + 0.8, -4.5)),
            box(DARK, (0.3, 0.9, 0.4), (1.2, top + 0.3, -4.4)).mirror(),
        ]
        features.append("a spoiler")
    elif back < -4 and r.chance(0.4):
        parts.append(box(DARK, (0.3, 0.4, 3.4), (w - 0.7, top + h + 0.4, -1.2)).mirror())
        features.append("roof rails")
    if name == "off-road car" and r.chance(0.7):
        parts.append(disc(BLACK, 1.1, 0.8, (0, top - 0.3, -5.3), "z"))
        features.append("a spare wheel")
    return Prop(parts, describe(name, features), {"body": paint, "wheels": BLACK})


@family
def jeep(r: Dice) -> Parts:
    paint = r.deal(OLIVE, TAN, FOREST, RED, OLIVE)
    yield from chassis(paint, 2.3, 3.2, r(1.3, 1.5), 0.05)
    yield box(paint, (4.4, 1.9, 0.3), (0, 4, 1.6))
    yield box(GLASS, (3.7, 1.2, 0.42), (0, 4.05, 1.6))
    yield box(WALNUT, (1.5, 1.4, 0.6), (1, 3.7, -0.8)).mirror()
    yield tube(DARK, "2,3,-2 2,5.3,-2 -2,5.3,-2 -2,3,-2", 0.25, smooth=0)
    yield disc(BLACK, 1.2, 0.8, (0, 3, -5.3), "z")


@family
def minivan(r: Dice) -> Parts:
    paint = r.deal(*PAINT)
    yield from chassis(paint, 2.2, 2.6, 0.95, 0.5)
    yield from cabin(paint, 2.05, 2.6, r(1.5, 1.9), -4.8, 3.5, r(1.3, 1.9), 0.3, r.unlike((NAVY, GLASS), paint))


@family
def limousine(r: Dice) -> Parts:
    paint = r.deal(BLACK, WHITE, BLACK, STEEL, PINK)
    yield from chassis(paint, 1.3, 1.4, 0.58, 0.1, 3.7)
    yield from cabin(paint, 1.15, 1.4, r(0.65, 0.8), -3.7, 2.9, 0.6, 0.5, r.unlike((NAVY, GLASS), paint))


@family
def fire_engine(r: Dice) -> Parts:
    yield from chassis(RED, 1.9, 2.6, r(0.9, 1.05), 0.05)
    yield from cabin(RED, 1.8, 2.6, 1.3, 2, 4.9, 0.4, 0)
    yield box(RED, (3.8, 1.6, 6.7), (0, 3.3, -1.5))
    yield box(STEEL, (4, 1.3, 1.6), (0, 3, -3.6)).row(3, z=2)
    yield box(BLUE, (2.4, 0.4, 0.5), (0, 4.3, 3.9))
    tilt = r(3, 18)
    for part in (box(WHITE, (0.3, 0.45, 7.6), (0.8, 0, 3.6)).mirror(), box(WHITE, (1.6, 0.3, 0.3)).row(8, z=1)):
        yield part.turned("x", -tilt).at(0, 4.2, -4.5)


@family
def tow_truck(r: Dice) -> Parts:
    paint, h = r.deal(*PAINT), r(4.6, 5.8)
    yield from chassis(paint, 2, 2.3, 1)
    yield from cabin(paint, 1.85, 2.3, 1.6, 0, 3)
    yield box(YELLOW, (2, 0.4, 0.6), (0, 4.3, 1.2))
    yield rod(YELLOW, (0, 2.2, -1), (0, h, -5.5), 0.5, sides=4)
    yield rod(DARK, (1.2, 2.2, -4), (0, h - 1, -4.2), 0.22).mirror()
    yield tube(DARK, f"0,{h},-5.5 0,3.4,-5.6 0,2.6,-5.5 0,2.6,-6.3 0,3.2,-6.3", 0.2)


@family
def camper_van(r: Dice) -> Parts:
    paint = r.deal(TEAL, ORANGE, BLUE, GREEN, BROWN)
    yield from chassis(WHITE, 2, 2.3, 0.9)
    yield from cabin(WHITE, 1.85, 2.3, 1.3, 1, 3.6)
    yield slab(CREAM, f"-5,1.8 1.4,1.8 1.4,3.8 {r(3.2, 4)},3.8 3.2,5.2 -5,5.2", 4.3, "x")
    yield box(paint, (4.45, 0.6, 6.5), (0, 2.5, -1.85))
    yield box(GLASS, (4.5, 1.1, r(1.4, 2)), (0, 3.9, -3.2)).row(2, z=2.8)


@family
def trailer_truck(r: Dice) -> Parts:
    paint = r.deal(*BRIGHT)
    yield box(DARK, (1.9, 0.6, 9.8), (0, 0.9, 0))
    yield box(paint, (2.4, 1.3, 2.3), (0, 1.4, 3.9))
    yield from cabin(paint, 1.1, 2.05, 0.9, 2.8, r(4.2, 5), 0.3, 0)
    yield box(r.pick(WHITE, STEEL, paint), (2.5, 2.6, 7.3), (0, 2.45, -1.3))
    yield from wheels(1.05, 0.58, 3.9, 1.7, -2.8, -4.1, width=0.6)


@family
def golf_cart(r: Dice) -> Parts:
    paint = r.deal(WHITE, GREEN, RED, BLUE, CREAM)
    yield slab(paint, "-4,.8 4,.8 4,2.2 2.2,2.9 2,1.4 .3,1.4 .3,2.5 -4,2.5", 4, "x")
    yield from wheels(1.9, 0.95, 2.8, -2.7)
    yield slab(r.pick(TAN, BROWN), "-2.2,2.4 .3,2.4 .3,3 -1.5,3 -1.7,4.4 -2.3,4.4", 3.6, "x")
    yield rod(DARK, (1.8, 2.4, 2.5), (1.8, 6.3, 2), 0.18).mirror("xz")
    yield box(r.pick(WHITE, paint), (4.4, 0.45, r(5.2, 6.4)), (0, 6.4, 0), 0.9)
    yield rod(BLACK, (0.9, 2.6, 2.3), (0.9, 3.7, 1.3), 0.18)
    yield disc(BLACK, 0.7, 0.25).turned("x", -45).at(0.9, 3.7, 1.3)


@family
def bulldozer(r: Dice) -> Parts:
    paint = r.deal(YELLOW, YELLOW, ORANGE, GOLD)
    yield from tracks(5)
    yield box(paint, (3, 2.2, 5.6), (0, 2.1, 0))
    yield from cabin(paint, 1.4, 3.2, r(1.5, 2), -2.6, 0.2, 0.3)
    yield rod(DARK, (0.7, 3, 1.7), (0.7, 4.8, 1.7), 0.22)
    yield rod(paint, (1, 2, 2), (1, 1.2, 4.2), 0.35).mirror()
    yield slab(r.pick(GREY, paint), "4.1,0 5.2,0 4.5,.9 4.5,1.9 4.9,2.7 4.1,2.6 3.9,1.3", r(5, 6), "x")


@family
def power_shovel(r: Dice) -> Parts:
    paint, h = r.deal(YELLOW, ORANGE, YELLOW, RED), r(5.5, 7)
    yield from tracks(3.6)
    yield box(paint, (3.8, 1.5, 4.2), (0, 2.2, -0.3))
    yield from (part.at(0.8, 0, 0) for part in cabin(paint, 0.9, 2.95, 1.5, -0.6, 1.7, 0.4, 0))
    yield tube(paint, f"-.8,2.6,.5 -.8,{h - 0.6},2.4 -.8,{h},5 -.8,3,6.8", 0.6, 0.6, 0.4, smooth=0, sides=4)
    yield slab(DARK, "6.3,3.3 7.4,3 7.5,1.8 6.6,1 5,1.3 6.3,2", 1.8, "x", (-0.8, 0, 0))


@family
def motor_scooter(r: Dice) -> Parts:
    paint = r.deal(RED, TEAL, YELLOW, BLUE, PINK)
    yield from wheels(0, 1.25, 3.3, -2.8, width=0.9)
    yield slab(paint, "-2,1 2,1 2.8,2.6 2.4,5 1.9,5 1.9,2.6 1.4,1.6 -2,1.6", 2.1, "x")
    yield ball(paint, (1.35, 1.4, r(2.1, 2.5)), (0, 2.5, -2.3))
    yield ball(paint, (0.8, 1.1, 1.5), (0, 1.9, 3.3), dome=True)
    yield box(r.pick(*LEATHER), (1.7, 0.7, 3.2), (0, 4, -2), 0.85)
    yield rod(paint, (0, 2, 3), (0, 6, 2), 0.4)
    yield disc(BLACK, 0.24, 3.8, (0, 6, 2), "x")
    yield ball(CREAM, 0.55, (0, 5.9, 2.4))


@family
def snowmobile(r: Dice) -> Parts:
    yield slab(r.deal(*BRIGHT), f"-4.4,1.4 3.4,1 4.4,1.9 1.6,{r(3.2, 3.6)} .4,3.2 0,2.2 -4.4,2.2", 2.8, "x")
    yield slab(BLACK, "-4,0 .3,0 1.2,1.4 -4.8,1.4", 2.2, "x")
    yield box(DARK, (1.8, 0.9, 4), (0, 2.6, -2.1), 0.85)
    yield slab(DARK, "1,0 4.8,0 5.7,.8 5.5,1 4.7,.35 1,.35", 0.8, "x", (1.8, 0, 0)).mirror()
    yield rod(STEEL, (1, 1.7, 2.6), (1.8, 0.2, 3), 0.25).mirror()
    yield box(GLASS, (2.2, 1.8, 0.3)).turned("x", -30).at(0, 3.8, 1.5)
    yield tube(BLACK, "1.6,3.9,0 0,3.2,.7 -1.6,3.9,0", 0.22, smooth=0)


@family
def unicycle(r: Dice) -> Parts:
    paint, h = r.deal(*BRIGHT), r(5.5, 7)
    yield torus(BLACK, 2.5, 0.42, axis="x")
    yield rod(STEEL, ORIGIN, (0, 2.4, 0), 0.16).ring(8, "x")
    yield tube(paint, f".7,0,0 .7,3.3,0 0,3.6,0 0,{h},0", 0.25, smooth=0).mirror()
    yield tube(STEEL, "-1,-1,0 -.9,0,0 .9,0,0 1,1,0", 0.22, smooth=0)
    yield box(DARK, (1.1, 0.35, 0.8), (1.4, 1, 0)).ring(2, "z")
    yield ball(r.pick(BLACK, paint), (0.9, 0.5, 1.6), (0, h, 0))


@small
def forklift(r: Dice) -> Parts:
    paint = r.deal(YELLOW, ORANGE, RED)
    yield box(paint, (3.6, 2, 5.2), (0, 1.7, -1))
    yield from wheels(1.7, 1, 0.7, -2.5)
    yield box(BLACK, (0.35, 3.4, 0.35), (1.5, 4.3, 1.6)).mirror("xz").at(0, 0, -0.8)
    yield box(paint, (3.5, 0.35, 3.7), (0, 6, -0.8))
    yield box(DARK, (1.8, 1.7, 0.7), (0, 3.4, -1.6))
    yield box(DARK, (0.5, 7, 0.6), (1, 3.8, 1.85)).mirror()
    yield slab(STEEL, "2,0 5.8,0 5.8,.3 2.5,.4 2.5,2 2,2", 0.6, "x", (1, r.deal(0.3, 1.5, 3), 0)).mirror()


@small
def tricycle(r: Dice) -> Parts:
    paint = r.deal(RED, BLUE, PINK)
    yield disc(BLACK, 2, 0.6, (0, 2, 2.6), "x")
    yield disc(WHITE, 1.4, 0.75, (0, 2, 2.6), "x")
    yield from wheels(2, 1.2, -2.6, hub=WHITE)
    yield tube(paint, "0,4.6,2 0,3.2,-.6 0,1.3,-2.6", 0.4)
    yield box(paint, (3.6, 0.4, 1.2), (0, 1.3, -2.6))
    yield tube(paint, ".55,2,2.6 .5,4.4,2.1 0,4.8,2 0,6,1.8 2,6.3,1.2", 0.25, smooth=0).mirror()
    yield ball(BLACK, (1.1, 0.5, 1.3), (0, 3.7, -0.8))


@small
def dirt_bike(r: Dice) -> Parts:
    paint = r.deal(ORANGE, LIME, RED)
    yield torus(BLACK, 1.45, 0.45, (0, 1.9, 3.3), "x").mirror("z")
    yield disc(STEEL, 1.1, 0.3, (0, 1.9, 3.3), "x").mirror("z")
    yield tube(STEEL, ".4,1.9,3.3 .4,5.8,1.8 1.6,6,1.5", 0.22, smooth=0).mirror()
    yield slab(paint, "-4.6,5 -1,4.4 1.6,5.2 2.3,4.6 4.4,4.6 4.6,4.2 2,4 .6,3.1 -1.8,3.5", 1.1, "x")
    yield box(BLACK, (1.2, 0.5, 3.2), (0, 4.8, -1.2))
    yield box(DARK, (1.3, 1.8, 2), (0, 2.6, 0))
    yield rod(GREY, (0.4, 2.3, 0), (0.4, 1.9, -3.3), 0.25).mirror()


@small
def stroller(r: Dice) -> Parts:
    cloth = r.deal(NAVY, PINK, TEAL)
    yield ball(cloth, (2.1, 2.1, 3.4), dome=True).scaled(1, -1, 1).at(0, 5, 0)
    yield ball(cloth, (2.15, 2.9, 1.9), (0, 4.9, -1.4), dome=True)
    yield ball(WHITE, (1.6, 0.6, 2), (0, 5, 0.9))
    yield from wheels(1.7, r(1, 1.3), 2, -2, width=0.45, hub=WHITE)
    yield rod(STEEL, (1.5, 1.1, 2), (1.2, 4, -1), 0.2).mirror("xz")
    yield tube(STEEL, "1.4,4.6,-2 1.5,7,-4.8 0,7,-4.8", 0.22, smooth=0).mirror()


@small
def lawn_mower(r: Dice) -> Parts:
    yield box(r.deal(RED, GREEN, ORANGE), (4, 1.2, 5.2), (0, 1.2, 0), 0.85)
    yield from wheels(2.1, 0.9, 1.9, -1.9)
    yield lathe(DARK, "1.3,1.7 1.4,2.9 .8,3.3", (0, 0, 0.4))
    yield tube(BLACK, f"1.5,1.4,-1.8 1.5,6.2,{r(-6, -5)} 0,6.2,-5.6", 0.22, smooth=0).mirror()
    yield box(GREY, (2.7, 2, 2.2), (0, 1.9, -3.3))


@small
def stagecoach(r: Dice) -> Parts:
    yield box(r.deal(WINE, BROWN, FOREST), (3.2, 3.6, 4.4), (0, 4, -0.5), 1.1)
    yield box(WALNUT, (3.9, 0.4, 5.2), (0, 5.9, -0.5))
    yield box(GLASS, (3.6, 1.2, 1), (0, 4.7, -1.9)).row(3, z=1.4)
    yield slab(WALNUT, "-2.6,1.5 3,1.5 3,2.6 4,3.6 2.9,3.6 2.9,4.6 1.6,4.6 1.6,2.4 -2.6,2.4", 3.6, "x")
    for z, size in ((2.6, 1.4), (-2.2, 1.8)):
        yield torus(GOLD, size, 0.2, (1.95, size, z), "x").mirror()
        yield rod(GOLD, ORIGIN, (0, size, 0), 0.16).ring(6, "x").at(1.95, size, z).mirror()
