# cogmap run examples/demo.yaml -o out/demo
title: A map of the forest
description: >
  An agent walks among a cave, a wood and a river. Networks learn to predict what it sees, and are
  never told where it is. The table says how much of a map each has made, on a walk that none has
  seen.

world: forest
walk.frames: 100000
experiment: {fit_frames: 40000, test_frames: 8000}

decoder.epochs: 7

model.preset: small
models:
  predictive-coder: {train.frames: 250000}
  auto-encoder: {train.frames: 250000, model.kind: autoencoder}
  mapper: {model.preset: mapper}
