# A cave, a wood and a river with one bridge, after Gornet and Thomson (2024).
extent: [-20, 20, -30, 35]
seed: 1
ground: grass

shapes:
  # The cave: a dome, hollowed out and opened towards +y.
  - {dome: stone, x: [-11, 15], y: [-29, -15], z: [0, 7]}
  - {dome: air, x: [-9, 13], y: [-27, -17], z: [0, 5]}
  - {dome: air, x: [-4, 8], y: [-23, -9], z: [0, 4]}
  - {box: torch, x: [-3, -2], y: [-26, -25], z: [1, 2], repeat: 2, step: [9, 0, 0]}
  - {box: stone, x: [-3, -2], y: [-26, -25], z: [0, 1], repeat: 2, step: [9, 0, 0]}
  - {box: torch, x: [-8, -7], y: [-22, -21], z: [0, 1], repeat: 2, step: [19, 0, 0]}

  # The river runs on to the horizon.
  - {box: sand, y: [14, 25], z: [-1, 0]}
  - {box: water, y: [15, 24], z: [-1, 0]}
  - {box: fence_x, y: [14, 15], z: [0, 1], repeat: 2, step: [0, 10, 0]}

  # The bridge.
  - {box: air, x: [2, 7], y: [14, 25], z: [0, 1]}
  - {box: planks, x: [1, 8], y: [14, 25], z: [-1, 0]}
  - {box: fence_y, x: [1, 2], y: [15, 24], z: [0, 1], repeat: 2, step: [6, 0, 0]}

trees:
  - {count: 13, x: [-12, 11], y: [-5, 8]}
  - {count: 10, x: [-20, 20], y: [27, 33]}

regions:
  cave: [-11, 15, -29, -15]
  wood: [-12, 11, -5, 8]
  bridge: [2, 7, 14, 25]
  far_bank: [-20, 20, 25, 35]
