# The full recipe of Gornet and Thomson (2024):
#   cogmap run examples/paper.yaml -o out/paper
# Expect several days on two cores; docs/speed.md has the rates.
# For checkpoints or several machines, train with "cogmap train" and give each model "load: FILE".
title: Maps from visual predictive coding
description: >
  The paper's predictive coder and auto-encoder, with its frame size, optimiser, 200 epochs and
  position decoder.

world: forest
walk.frames: 80000
walk.speed: 0.25 # so the paper's 100 steps are 25 blocks of path

# This preset is 64 x 64 frames in batches of 64 sequences of 10, and SGD with Nesterov momentum
# 0.9, weight decay 5e-6 and a one-cycle rate that peaks at 0.1. The network as the paper's prose
# has it is resnet18-unet.
model.preset: paper
train.epochs: 200
decoder.schedule: paper
models:
  predictive-coder: {}
  auto-encoder: {model.kind: autoencoder}
