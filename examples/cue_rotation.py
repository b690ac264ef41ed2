"""Do place fields follow a cue card, or the compass?

Two models learn a grey cylinder with one white card. Then the card is moved round the wall, or the
compass's north is, and each model's rate maps are compared with those from before.

Usage: cue_rotation.py [DEGREES [FRAMES [SEED]]]
"""

import sys

import cogmap
import numpy as np

given = [int(argument) for argument in sys.argv[1:]]
degrees, frames, seed = given + [120, 20_000, 1][len(given) :]


def session(number: int, card: int = 0, north: int = 0) -> cogmap.Dataset:
    """A new walk, with the card and the compass's north turned counter-clockwise."""
    standard = cogmap.Environment("cylinder").describe().source
    world = cogmap.Environment(standard.replace("[-50, 50]", f"[{card - 50}, {card + 50}]"))
    walk = world.walk(frames=frames, size=32, seed=10 * seed + number)
    compass = walk.compass - np.radians(north)
    return cogmap.Dataset(walk.frames, walk.poses, odometry=walk.odometry, compass=compass)


training, before = session(0), session(1)
probes = {
    "nothing": session(2),
    "the card": session(3, card=degrees),
    "the compass": session(4, north=degrees),
    "both": session(5, card=degrees, north=degrees),
}


def analyzer(model: cogmap.Model, walk: cogmap.Dataset) -> cogmap.Analyzer:
    """Maps are rotated about the middle of the extent, so that must be the cylinder's."""
    return cogmap.Analyzer(model.encode(walk), walk, extent=[-12, 12, -12, 12])


print(f"| model | turned by {degrees} degrees | best rotation | map correlation there ", end="")
print("| population vectors, unrotated | place units that turned with it |\n" + "|---" * 6 + "|")
for preset in ("contrastive", "mapper"):
    model = cogmap.Model(preset=preset, size=32, seed=seed)
    cogmap.Trainer(model, training, epochs=10, seed=seed).run(progress=sys.stderr.isatty())
    baseline = analyzer(model, before)
    is_place_unit = baseline.place_units().is_place_unit.astype(bool)
    for turned, probe in probes.items():
        change = baseline.stability(analyzer(model, probe))
        misses = (change.unit_rotations[is_place_unit] - degrees + 180) % 360 - 180
        print(
            f"| `{preset}` | {turned} | {round(change.best_rotation)} "
            f"| {change.rotated_correlation:.2f} | {change.population_vector_correlation:.2f} "
            f"| {np.sum(np.abs(misses) <= 15)} of {len(misses)} |"
        )
