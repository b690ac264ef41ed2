# cogmap run examples/corridor.yaml -o out/corridor
title: Two red rooms
description: >
  An endless corridor repeats five rooms: red, green, red, blue, yellow. The red ones are alike to
  the last pixel, so no single frame tells them apart, and an auto-encoder cannot. A network with
  memory can, even untrained: this tests memory more than learning.

world: corridor
walk.frames: 20000
analysis.aliased: [0, 6, 0, 5, 12, 18, 0, 5] # x0, x1, y0, y1 of each red room

train: {frames: 80000, sequence_length: 12}
model.position_code: true
models:
  predictive-coder: {}
  auto-encoder: {model.kind: autoencoder}
