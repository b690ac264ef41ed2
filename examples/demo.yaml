# cogmap run examples/demo.yaml -o out/demo
title: A map from frames alone
description: >
  An agent walks among a cave, a wood and a river. From its camera alone, with no poses, compass or
  odometry, libcogmap draws the walk and learns place cells. The networks are then scored beside the
  paper's pixel coder and the controls, on a walk that none has seen.

world: forest
walk: {frames: 20000, odometry_noise: 0.1, turn_noise: 2, compass_noise: 5} # for the mapper only
slam.odometry: false
experiment:
  slam: true
  test_frames: 6000
  stack: 20 # as many frames as the pixel coder remembers
decoder.epochs: 5

models:
  contrastive:
    model.preset: contrastive
  with-distances:
    model: {preset: contrastive, geometry: 1}
  pixel-coder:
    model: {preset: small, position_code: true}
    train: {frames: 140000, sequence_length: 20, batch: 4}
  auto-encoder:
    model: {preset: small, kind: autoencoder}
    train.frames: 140000
  mapper:
    model.preset: mapper
