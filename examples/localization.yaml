# cogmap run examples/localization.yaml -o out/localization
kind: localization
title: Lost in the forest
description: >
  One walk with poses makes a map. On a second walk, each belief starts with no idea where it is,
  and has only the camera and odometry that errs by 10 % and 2 degrees a step.

world: forest
walk: {frames: 20000, odometry_noise: 0.1, turn_noise: 2}
experiment.test_frames: 1000
map.frames: 300000
localize.turn_noise: 2

# For your own site, give this in place of the world and the walk:
# recordings: {map: [drive-1, drive-2], test: [drive-3]}
