# Random foraging in a walled square:
#   cogmap run examples/arena.yaml -o out/arena
# To follow a real animal's path instead, add --set walk.path=FILE: a table, .npy or .npz of x and y.
title: A rat's arena
description: >
  The agent forages in a walled square with a cue card, as in a place-cell recording.

world: arena
analysis.smoothing: 1

models:
  mapper: {model.preset: mapper}
  predictive-coder: {train.frames: 150000}
  auto-encoder: {train.frames: 150000, model.kind: autoencoder}
