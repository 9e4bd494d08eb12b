"""Trees, houses and things that stand outside."""

import numpy as np

from procedural.birds import swimmer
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
    GREY,
    LIME,
    NAVY,
    OAK,
    OLIVE,
    ORANGE,
    PINK,
    RED,
    STEEL,
    TAN,
    TEAL,
    WALNUT,
    WHITE,
    WINE,
    WOOD,
    YELLOW,
)
from procedural.families import Dice, Parts, Prop, broad, describe, family, small
from procedural.parts import ORIGIN, ball, box, disc, lathe, rod, slab, symmetric, torus, tube


@broad(80)
def tree(r: Dice) -> Prop:
    kind = r.deal("round", "branching", "pine", "slender", "branching", "pine", "fruit", "palm", "flat", "bare")
    bark, h, w, girth = r.pick(BROWN, WALNUT, OAK), r(2.8, 4.8), r(2.4, 3.6), r(0.4, 0.75)
    greens = (GREEN, FOREST, LIME, OLIVE, GREEN)
    leaf = r.pick(*greens, *((ORANGE, YELLOW, PINK, BRICK) if kind in ("round", "branching") else ()))
    named = {"trunk": bark} | ({} if kind == "bare" else {"leaves": leaf})
    if kind == "palm":
        bend, count = r(0.3, 2), r.pick(5, 6, 7, 8)
        frond = tube(leaf, [ORIGIN, (0, 3, w * 0.5), (0, 1.5, w), (0, r(-4, -1), w * 1.3)], 0.5, 0.9, 0.3)
        trunk = tube(bark, [ORIGIN, (0.1, 4, 0), (bend, 8, 0)], girth + 0.1, 0.4)
        return Prop([trunk, frond.scaled(1, 0.4, 1).ring(count).at(bend, 7.9, 0)], "palm tree", named)
    parts = [lathe(bark, [(girth * r(1.2, 1.8), 0), (girth, 0.9), (girth * 0.8, h + 1)], sides=8)]
    if kind == "pine":
        tiers, start = r.pick(2, 3, 4, 5), r(1.8, 3.2)
        step = (10 - start) / (tiers + 0.7)
        for i in range(tiers):
            radius = w * (1 - 0.75 * i / tiers)
            parts.append(lathe(leaf, [(radius, 0), (0.1, step * 1.7)], (0, start + i * step, 0), 10))
        return Prop(parts, f"pine tree with {('two', 'three', 'four', 'five')[tiers - 2]} tiers", named)
    if kind == "slender":
        crown = ball(leaf, (w * 0.55, r(3.8, 4.6), w * 0.55), (0, h + 2.5, 0))
        return Prop([*parts, crown], "tall tree with a narrow crown", named)
    if kind in ("round", "fruit"):
        tall, fruit = w * r(0.85, 1.1), r.pick(RED, ORANGE, YELLOW)
        crown = [ball(leaf, (w, tall, w))]
        if kind == "fruit":
            crown += [
                ball(fruit, 0.45, (0, tall * np.sin(a), w * np.cos(a))).ring(5).turned("y", a * 65)
                for a in (-0.3, 0.25, 0.8)
            ]
        name = "fruit tree" if kind == "fruit" else "tree"
        return Prop(parts + [part.at(0, h + tall * 0.7, 0) for part in crown], f"{name} with a round crown", named)
    count = r.pick(3, 4, 5)
    for i in range(count + 1):
        reach, y = (w * r(0.7, 1), h + r(1.4, 3)) if i else (0.2, h + r(3.5, 4.3))
        limb = [tube(bark, [(0, h - r(0, 1), 0), (0, h + 0.6, reach * 0.8), (0, y, reach)], girth * 0.7, 0.24)]
        if kind == "bare":
            limb.append(rod(bark, (0, y - 0.1, reach), (r(0.6, 1.1), y + 1.5, reach + r(0, 1)), 0.24, 0.16).mirror())
        else:
            size = r(1.5, 2.2)
            limb.append(
                ball(leaf, (size * 1.1, size * (0.4 if kind == "flat" else 0.9), size * 1.1), (0, y + 0.4, reach))
            )
        parts += [part.turned("y", 360 * i / count + 20) for part in limb]
    names = {"bare": "bare tree with no leaves", "flat": "tree with flat layers of leaves"}
    return Prop(parts, names.get(kind, "branching tree with clumps of leaves"), named)


@broad(80)
def house(r: Dice) -> Prop:
    wall = r.pick(WHITE, CREAM, CREAM, BRICK, TAN, OAK, YELLOW, STEEL, PINK, TEAL)
    roof, door = r.unlike((RED, BRICK, DARK, WALNUT, NAVY, FOREST), wall), r.unlike((BROWN, WALNUT, RED, BLUE), wall)
    storeys, style = r.deal(1, 2, 1, 2, 1, 2, 3), r.deal("gabled", "gabled", "side", "side", "hipped", "flat")
    w, d, h, rise = r(3.2, 4.8), r(2.6, 3.8), storeys * 2.7 + r(0.3, 0.8), r(1.8, 3.4)
    pane, size = r.unlike((GLASS, GLASS, NAVY, BLUE), wall), r(1, 1.5)
    parts = [box(wall, (2 * w, h, 2 * d), (0, h / 2, 0)), box(door, (1.3, 2.2, 0.4), (0, 1.1, d))]
    features = [f"a {'gabled' if style == 'side' else style} roof"]
    if style == "flat":
        rise = 0.4
        parts.append(box(roof, (2 * w + 0.7, 0.6, 2 * d + 0.7), (0, h + 0.2, 0)))
    elif style == "hipped":
        parts.append(box(roof, (2 * w + 1, rise, 2 * d + 1), (0, h + rise / 2, 0), r(0.05, 0.3)))
    else:
        span, length, axis = (w, d, "z") if style == "gabled" else (d, w, "x")
        eave = -0.5 * rise / span
        slopes = symmetric([(0, rise - 0.1), (span + 0.5, eave - 0.1), (span + 0.5, eave + 0.45), (0, rise + 0.45)])
        parts.append(slab(wall, [(-span, 0), (span, 0), (0, rise)], 2 * length, axis, (0, h, 0)))
        parts.append(slab(roof, slopes, 2 * length + 0.9, axis, (0, h, 0)))
    windows = [
        box(pane, (size, 1.2, 0.36), (w * 0.6, 1.8, d)),
        box(pane, (0.36, 1.2, size), (w, 1.8, d * r.pick(0, 0.5))),
    ]
    parts += [window.mirror("xz").row(storeys, y=2.7) for window in windows]
    if r.chance():
        parts.append(
            box(r.pick(BRICK, GREY), (1, rise + 1.2, 1), (w * r.pick(-0.5, 0.5), h + rise / 2 + 0.6, -d * 0.3))
        )
        features.append("a chimney")
    extra = r.pick("", "", "a porch", "a garage", "a balcony" if storeys > 1 else "a porch")
    if extra == "a porch":
        parts.append(box(roof, (4.6, 0.5, 2.2), (0, 2.8, d + 0.9), 0.85))
        parts.append(box(WHITE, (0.4, 2.6, 0.4), (1.8, 1.4, d + 1.6)).mirror())
        parts.append(box(GREY, (4.4, 0.36, 2), (0, 0.18, d + 0.9)))
    elif extra == "a garage":
        parts.append(box(wall, (3.2, 2.6, 2 * d - 0.6), (w + 1.5, 1.3, 0)))
        parts.append(box(roof, (3.6, 0.4, 2 * d), (w + 1.6, 2.7, 0)))
        parts.append(box(GREY, (2.4, 2, 0.4), (w + 1.6, 1, d - 0.3)))
    elif extra:
        parts += [box(door, (3.4, 1.1, 1.4), (0, 3.3, d + 0.6)), box(pane, (1.2, 1.8, 0.36), (0, 4.3, d))]
    features += [extra] if extra else []
    name = describe(f"{('one', 'two', 'three')[storeys - 1]}-storey house", features[-2:])
    return Prop(parts, name, {"roof": roof, "walls": wall})


@family
def birdhouse(r: Dice) -> Parts:
    yield slab(r.deal(TAN, OAK, TEAL, WHITE, YELLOW), symmetric(f"{r(1.8, 2.5)},0 2.5,4.5 0,7"), 4)
    yield slab(r.pick(RED, WALNUT, BLUE), symmetric("0,6.8 3.3,3.6 3.5,4.2 0,7.6"), 5)
    yield disc(BLACK, r(0.8, 1.1), 0.3, (0, 3.7, 2), "z")
    yield rod(BROWN, (0, 1.8, 1.8), (0, 1.8, 3.3), 0.25)
    yield box(BROWN, (0.9, r.pick(0.4, 4), 0.9)).at(0, -0.1, 0)


@family
def birdcage(r: Dice) -> Parts:
    metal, h = r.deal(GOLD, DARK, STEEL, GOLD, TEAL), r(4.5, 6)
    yield disc(metal, 3.4, 0.8)
    yield tube(metal, [(3, 0, 0), (3, h, 0), (2.2, h + 2, 0), (0, h + 2.5, 0)], 0.17).ring(r.pick(8, 10))
    yield torus(metal, 3, 0.2, (0, h * 0.7, 0))
    yield torus(metal, 0.7, 0.2, (0, h + 3.1, 0), "z")


@family
def clock_tower(r: Dice) -> Parts:
    wall, h = r.deal(BRICK, TAN, GREY, OAK, STEEL), r(5, 7)
    yield box(wall, (2.8, h, 2.8), (0, h / 2, 0), 0.85)
    yield box(wall, (3, 2.8, 3), (0, h + 1, 0))
    yield box(r.pick(DARK, TEAL, WINE), (3.5, 2.4, 3.5), (0, h + 3.5, 0), 0.05)
    yield disc(WHITE, 1.15, 0.32, (0, h + 1, 1.5), "z").ring(4)
    yield slab(BLACK, "-.15,-.15 .7,-.15 .7,.15 .15,.15 .15,.9 -.15,.9", 0.32, at=(0, h + 1, 1.6)).ring(4)
    yield box(WALNUT, (1, 1.6, 0.4), (0, 0.8, 1.3))


@family
def telephone_booth(r: Dice) -> Parts:
    paint, w = r.deal(RED, RED, RED, BLUE, FOREST), r(1.9, 2.2)
    yield box(paint, (2 * w, 9, 2 * w), (0, 4.5, 0))
    yield box(paint, (2 * w + 0.4, 0.9, 2 * w + 0.4), (0, 9.4, 0), 0.6)
    yield box(GLASS, (1.2, 1.25, 0.3), (0.78, 2, w)).mirror().row(4, y=1.6).ring(4)
    yield box(WHITE, (2.8, 0.6, 0.3), (0, 8.2, w)).ring(4)


@family
def scarecrow(r: Dice) -> Parts:
    shirt = r.deal(RED, BLUE, GREEN, WINE, ORANGE)
    yield rod(BROWN, ORIGIN, (0, 7, 0), 0.28)
    yield box(shirt, (2.6, 3.2, 1.3), (0, 5.2, 0), 0.8)
    yield disc(shirt, 0.55, 6, (0, 6.2, 0), "x")
    yield rod(YELLOW, (2.9, 6.2, 0), (3.9, 6.1, 0), 0.3, 0.65).mirror()
    yield rod(NAVY, (0.6, 3.9, 0), (r(0.8, 1.3), 1.7, 0), 0.55).mirror()
    yield ball(CREAM, 1.1, (0, 7.7, 0))
    yield ball(BLACK, 0.2, (0.4, 7.8, 0.95)).mirror()
    yield lathe(r.pick(*WOOD), f"2,0 2,.3 1,.4 {r(0.1, 0.7)},1.7", (0, 8.3, 0))


@family
def sunflower(r: Dice) -> Parts:
    yield tube(GREEN, "0,0,0 0,5,-.4 0,7.5,0", 0.25)
    yield ball(GREEN, (1.3, 0.6, 0.22), (1.2, 0, 0)).turned("z", r(20, 45)).at(0, r(2, 3), -0.2).mirror()
    petals = ball(r.deal(YELLOW, YELLOW, GOLD), (0.5, r(1, 1.3), 0.22), (0, 1.9, 0)).ring(r.pick(11, 13, 15), "z")
    for part in (petals, ball(r.pick(WALNUT, BROWN), (1.4, 1.4, 0.55))):
        yield part.turned("x", -15).at(0, 7.5, 0.2)


@family
def watering_can(r: Dice) -> Parts:
    paint, h = r.deal(GREEN, STEEL, TEAL, RED, BLUE), r(4, 5)
    yield lathe(paint, f"2.3,0 2.1,{h} 1.7,{h} 1.7,1")
    yield rod(paint, (0, 0.8, 2), (0, 4.6, 5.3), 0.5, 0.3)
    yield rod(r.pick(STEEL, GOLD), (0, 4.4, 5.1), (0, 5.1, 5.8), 0.3, 1)
    yield tube(paint, f"0,.8,-2 0,1.5,-4.2 0,{h + 0.8},-4 0,{h - 0.4},-1.9", 0.28)
    yield tube(paint, f"1.9,{h - 0.3},0 1.7,{h + 2},0 -1.7,{h + 2},0 -1.9,{h - 0.3},0", 0.25)


@small
def pinecone(r: Dice) -> Parts:
    scale = r.deal(BROWN, OAK, WALNUT)
    yield ball(WALNUT, (1.7, 4, 1.7), (0, 3.6, 0))
    for level, reach in enumerate((1.8, 2.7, 3, 2.9, 2.5, 1.9, 1.1)):
        yield rod(scale, (0, level, 0), (reach, level + 1.2, 0), 1, 0.3, sides=4).ring(8).turned("y", level * 22)


@small
def doghouse(r: Dice) -> Parts:
    yield slab(r.deal(OAK, RED, CREAM), "-3,0 3,0 3,4 0,6.6 -3,4", 7)
    yield slab(r.deal(WALNUT, DARK, NAVY), "0,6.5 3.7,3.3 4,3.8 0,7.3", 7.8).mirror()
    yield slab(BLACK, symmetric("0,.2 1.5,.2 1.5,2.6 1,3.5 0,3.9"), 0.3, at=(0, 0, 3.45))


@small
def birdbath(r: Dice) -> Parts:
    w = r(3.3, 4.2)
    yield lathe(r.deal(STEEL, GREY, CREAM), f"2.2,0 2,.6 .8,1.2 1.1,2.8 .7,5 {w},6.4 {w},6.9 {w - 0.5},6.9 2,6.2")
    yield disc(GLASS, w - 0.5, 0.3, (0, 6.6, 0))
    yield from (part.scaled(0.3, 0.3, 0.3).at(w - 0.4, 6.85, 0) for part in swimmer(RED, 1.6))


@small
def hammock(r: Dice) -> Parts:
    yield tube(OAK, "-5.2,4.4,0 -3.4,.3,0 3.4,.3,0 5.2,4.4,0", 0.3)
    yield box(OAK, (0.6, 0.5, 4), (2.2, 0.2, 0)).mirror()
    yield tube(
        r.deal(RED, TEAL, CREAM), "-5.1,4.2,0 -2.5,2,0 2.5,2,0 5.1,4.2,0", 0.12, 0.4, 0.4, 0.12, smooth=2
    ).scaled(1, 1, 4.5)
