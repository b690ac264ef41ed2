# cogmap run examples/demo.yaml -o out/demo
title: A map of the forest
description: >
  An agent walks among a cave, a wood and a river. Networks learn to predict what it sees, and are
  never told where it is. The table says how much of a map each has made, on a walk that none has
  seen.

world: forest
walk.frames: 100000
experiment:
  fit_frames: 40000
  test_frames: 8000
  stack: 20 # as many frames as the predictive coder remembers
decoder.epochs: 7

model.preset: small
models:
  predictive-coder:
    model.position_code: true
    train: {frames: 280000, sequence_length: 20, batch: 4}
  auto-encoder:
    model.kind: autoencoder
    train.frames: 280000
  mapper:
    model.preset: mapper
