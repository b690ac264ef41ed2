# cogmap run examples/pixel-coder.yaml -o out/pixel-coder
title: Predicting the next frame
description: >
  The paper's predictive coder at a small size, with five times the demo's walk and twice its
  training, beside an auto-encoder and the other controls.

world: forest
walk.frames: 100000
experiment:
  fit_frames: 40000
  test_frames: 8000
  stack: 20 # as many frames as the predictive coder remembers
decoder.epochs: 7

model.preset: small
train.frames: 280000
models:
  predictive-coder:
    model.position_code: true
    train: {sequence_length: 20, batch: 4}
  auto-encoder:
    model.kind: autoencoder
