"""The prompts that are timed: from one word to two dozen, for shapes from a ball to a thicket of thin parts."""

import random

WARM_UP = "a teapot"
COLOURS = ("red", "blue", "wooden", "green", "black", "yellow", "white", "purple", "rusty", "golden")
# fmt: off
OBJECTS = (
    "armchair", "pine tree", "sports car", "barrel", "sword", "cottage", "floor lamp", "horse", "ball", "brick",
    "pumpkin", "pear", "loaf of bread", "wine glass", "frying pan", "kettle", "toaster", "refrigerator", "wardrobe",
    "bookcase", "bunk bed", "office chair", "picnic table", "stool", "chandelier", "ceiling fan", "radiator", "ladder",
    "picket fence", "scaffold", "water tower", "lighthouse", "church", "skyscraper", "market stall", "gravestone",
    "pirate ship", "rowing boat", "locomotive", "garbage truck", "forklift", "bicycle", "airplane", "rocket",
    "satellite dish", "catapult", "battle axe", "crossbow", "helmet", "wrench", "shovel", "traffic cone", "mailbox",
    "dead tree", "potted plant", "sunflower", "spider", "penguin", "shark", "dinosaur",
)
# fmt: on
_SIZES = ("tall", "small", "wide", "narrow", "huge", "low")
_SETTINGS = ("a medieval village", "a racing game", "a space station", "a farm at harvest time", "a child's bedroom")
_FORMS = (
    "{thing}",
    "a {colour} {thing}",
    "a {colour} {thing}",
    "a {size} {colour} {thing}",
    "a {size} {thing} for {setting}",
    "a low-poly {thing}, mostly {colour}, rather {size} and a little worn, that would look at home in {setting}",
)


def prompts(count: int) -> list[str]:
    """`count` different prompts, the same in every run. Each object comes once before any comes again."""
    draw, things = random.Random(0), random.Random(0).sample(OBJECTS, len(OBJECTS))
    made: list[str] = []
    while len(made) < count:
        words = {"colour": draw.choice(COLOURS), "size": draw.choice(_SIZES), "setting": draw.choice(_SETTINGS)}
        prompt = draw.choice(_FORMS).format(thing=things[len(made) % len(things)], **words)
        if prompt not in made:
            made.append(prompt)
    return made
