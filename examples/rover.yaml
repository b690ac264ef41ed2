# Five logs of Udacity's rover simulator, each a folder with robot_log.csv and IMG/:
#   cogmap run examples/rover.yaml -o out/rover --set experiment.data=FOLDER
title: A rover in a desert
description: >
  The networks learn from two drives, without their poses. Decoders fitted to those drives then
  place each frame of three other drivers' runs, from the camera alone.

recordings:
  training: [map-1, map-2]
  test: [query-1, query-2, query-3]
experiment.unit: m

train: {frames: 120000, sequence_length: 20, batch: 4}
model.position_code: true
models:
  predictive-coder: {}
  auto-encoder: {model.kind: autoencoder}
