"""Tables and chairs, whose named parts have clearly different colours."""

import numpy as np

from procedural.colours import (
    BLACK,
    BLUE,
    BROWN,
    CLOTH,
    CREAM,
    DARK,
    GLASS,
    GREEN,
    RED,
    STEEL,
    TAN,
    WHITE,
    WOOD,
)
from procedural.families import Dice, Parts, Prop, broad, describe
from procedural.parts import box, disc, lathe, rod, slab, symmetric, tube

FRAMES = (*WOOD, *WOOD, BLACK, DARK, STEEL, WHITE)


@broad(130)
def table(r: Dice) -> Prop:
    top = r.pick(*WOOD * 3, CREAM, WHITE, WHITE, DARK, GLASS, RED, GREEN, BLUE)
    legs = r.unlike(FRAMES, top)
    shape = r.deal("round", "square", "rectangular", "oval", "round", "rectangular")
    curved, long = shape in ("round", "oval"), shape in ("rectangular", "oval")
    w, d, thick, leg = 5, r(2.5, 3.5) if long else 5, r(0.4, 0.9), r(0.3, 0.58)
    h = r(3.2, 6.5) if long else r(3.8, 10.5)
    parts = [disc(top, 1, thick).scaled(w, 1, d) if curved else box(top, (2 * w, thick, 2 * d))]
    parts[0] = parts[0].at(0, h + thick / 2 - 0.05, 0)
    bases = ("trestle", "trestle", "panel", "cross") if long else ("pedestal", "panel") * 2
    bases = ("pedestal", "three", "three") * 2 if shape == "round" else bases
    base, inset = r.pick(*bases, *["four"] * 4), r(0.52, 0.62) if curved else r(0.74, 0.86)
    x, z, sides, low = w * inset, d * inset, r.pick(4, 8), h * r(0.22, 0.4)
    if base == "four":
        splay, foot = r.pick(1, 1, r(1.08, 1.2)), leg * r.pick(1, r(0.7, 0.9))
        parts.append(rod(legs, (x, h, z), (x * splay, 0, z * splay), leg, foot, sides=sides).mirror("xz"))
        features = ["four splayed legs" if splay > 1 else "four legs"]
        if r.chance(0.4):
            parts.append(box(legs, (2 * x, 0.8, 2 * z), (0, h - 0.4, 0)))
        spread = splay + (1 - splay) * low / h
        x, z, extra = x * spread, z * spread, r.pick("", "", "a shelf", "stretchers")
        if extra == "a shelf":
            parts.append(box(legs, (2 * x + 0.2, 0.35, 2 * z + 0.2), (0, low, 0)))
        elif extra:
            parts += [box(legs, (0.35, 0.45, 2 * z), (x, low, 0)).mirror(), box(legs, (2 * x, 0.4, 0.4), (0, low, 0))]
        features += [extra] if extra else []
    elif base == "three":
        parts.append(rod(legs, (0, h, r(2, 3.3)), (0, 0, r(3.4, 4.6)), leg + 0.05, leg * 0.9, sides=sides).ring(3))
        features = ["three legs"]
    elif base == "pedestal":
        parts.append(lathe(legs, [(leg * 1.5, 0.3), (leg * r(1.5, 2.8), h * 0.4), (leg * 1.3, h * 0.8), (1.5, h)]))
        feet = rod(legs, (0, 1.3, 0), (0, 0, 3.4), 0.5, sides=4).ring(4)
        parts.append(r.pick(feet, lathe(legs, f"3,0 3,.4 .6,{r(0.6, 1.6)}"), box(legs, (4.6, 0.6, 4.6), (0, 0.2, 0))))
        features = ["a pedestal base"]
    elif base == "trestle":
        end = symmetric([(z, 0), (z, 0.5), (leg * 1.5, 0.9), (leg * 1.5, h - 0.8), (z, h - 0.4), (z, h)])
        parts += [slab(legs, end, 0.6, "x", (x, 0, 0)).mirror(), box(legs, (2 * x, 0.7, 0.4), (0, low + 0.4, 0))]
        features = ["a trestle base"]
    elif base == "cross":
        parts.append(rod(legs, (x, h - 0.15, z), (x, 0, -z), 0.42, sides=4).mirror("xz"))
        parts.append(disc(legs, 0.25, 2 * x, (0, h / 2, 0), "x"))
        features = ["crossed legs"]
    else:
        parts.append(box(legs, (leg * 1.4, h, 2 * z), (x, h / 2, 0)).mirror())
        features = ["two panel legs"]
        if r.chance():
            parts.append(box(legs, (2 * x, 0.35, 1.9 * z), (0, low, 0)))
            features.append("a shelf")
    size = "low " if h < (4 if long else 5.2) else "tall " if h > 9 else ""
    return Prop(parts, describe(f"{size}{shape} table", features), {"top": top, "legs": legs})


def _back(r: Dice, colour: str, style: str, w: float, h: float) -> Parts:
    """A chair's back, rising from the origin."""
    x = w - 0.3
    if style == "solid":
        yield slab(colour, symmetric([(w, 0), (w * r(0.9, 1.05), h - 0.5), (w * r(0.5, 0.9), h)]), r(0.5, 1))
    elif style == "round":
        yield disc(colour, 1, 0.65, axis="z").scaled(w, h * 0.42, 1).at(0, h * 0.58, 0)
        yield box(colour, (0.5, h * 0.5, 0.5), (w * 0.55, h * 0.25, 0)).mirror()
    else:
        rail = h * r(0.35, 0.55) if style == "open" else r(0.6, 1.1)
        yield box(colour, (0.55, h - 0.1, 0.5), (x, h / 2 - 0.05, 0)).mirror()
        yield box(colour, (2 * w, rail, 0.6), (0, h - rail / 2, 0))
        if style == "slatted":
            for offset in np.linspace(-x, x, r.pick(4, 5, 6))[1:-1]:
                yield box(colour, (0.42, h - 0.2, 0.35), (offset, h / 2 - 0.1, 0))
        elif style == "ladder":
            for y in np.linspace(0, h - rail / 2, r.pick(4, 4, 5))[1:-1]:
                yield box(colour, (2 * x, 0.5, 0.35), (0, y, 0))
        elif style == "crossed":
            yield rod(colour, (x, 0.2, 0), (-x, h - 0.5, 0), 0.3, sides=4).mirror()


@broad(130)
def chair(r: Dice) -> Prop:
    seat = r.pick(*CLOTH, CREAM, WHITE, BLACK, TAN, BROWN)
    legs = r.unlike(FRAMES, seat)
    style = r.deal("slatted", "solid", "ladder", "round", "slatted", "solid", "ladder", "open", "crossed")
    back = r.unlike((*WOOD * 4, CREAM, WHITE, DARK, BLACK), seat, legs)
    w, d, h, rise, thick, leg = r(2.1, 2.9), r(2, 2.6), r(3.2, 4.6), r(3.8, 6), r(0.5, 1.1), r(0.28, 0.45)
    x, z, top, lean = w - 0.45, d - 0.45, h + thick, r(0, 12)
    parts = [box(seat, (2 * w, thick, 2 * d), (0, h + thick / 2, 0), r(0.92, 1))]
    parts += [part.turned("x", -lean).at(0, top - 0.25, 0.25 - d) for part in _back(r, back, style, w, rise)]
    features = [f"{'an' if style == 'open' else 'a'} {style} back"]
    base = r.pick(*["four"] * 7, "swivel", "sled")
    if base == "four":
        splay = r.pick(1, r(1.05, 1.3))
        foot = (x * splay, 0, z * splay)
        parts.append(rod(legs, (x, h + 0.1, z), foot, leg, leg * r(0.8, 1), sides=r.pick(4, 8)).mirror("xz"))
        if r.chance(0.4):
            spread = 0.6 * splay + 0.4
            parts.append(box(legs, (0.32, 0.35, 2 * z * spread), (x * spread, h * 0.4, 0)).mirror())
            parts.append(box(legs, (2 * x * spread, 0.32, 0.32), (0, h * 0.4, 0)))
    elif base == "swivel":
        parts.append(rod(legs, (0, 0.3, 0), (0, h + 0.1, 0), 0.45))
        parts.append(rod(legs, (0, 0.7, 0), (0, 0.1, w + 0.2), 0.38, sides=4).ring(5))
        features.append("a swivel base")
    else:
        path = [(x, h + 0.1, z), (x, 0, z + 0.2), (x, 0, -z - 0.4), (x, h + 0.1, -z)]
        parts.append(tube(legs, path, 0.32, smooth=0).mirror())
        features.append("a sled base")
    arms = r.deal(True, False)
    if arms:
        y = top + r(1.4, 2)
        parts.append(box(legs, (0.45, y - h, 0.45), (w - 0.05, (y + h) / 2, z - 0.1)).mirror("xz"))
        parts.append(box(legs, (r(0.6, 0.9), 0.42, 2 * d + 0.1), (w - 0.05, y, -0.15)).mirror())
    if r.chance(0.2):
        features = []
    features = ["armrests", *features] if arms else [*features, "no armrests"]
    return Prop(parts, describe("chair", features), {"seat": seat, "back": back, "legs": legs})
