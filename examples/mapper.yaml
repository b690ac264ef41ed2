# cogmap run examples/mapper.yaml -o out/mapper
title: The mapper and its controls
description: >
  The mapper predicts the view from a nearby place, given the way there. Its controls show what it
  owes to what. Blind, it has only its motion. With views only, no loss ties its latents to odometry.
  Noisy odometry has 20 % of noise on the length of each step, and 15 degrees on the compass.

world: forest
walk.frames: 100000

model.preset: mapper
models:
  mapper: {}
  blind: {model.blind: true}
  views-only: {model.geometry: 0}
  noisy-odometry: {walk.odometry_noise: 0.2, walk.compass_noise: 15}
  auto-encoder: {model.preset: small, model.kind: autoencoder, train.frames: 250000}
