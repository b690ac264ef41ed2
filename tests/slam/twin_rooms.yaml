# Two halls that are alike to the last pixel, on one side of a loop round a wood.
extent: [0, 56, 0, 24]
blocks:
  wall: {colour: [204, 58, 50], texture: bricks}
  pillar: {colour: [60, 100, 220], texture: bricks}
  curtain: {colour: [226, 204, 56], texture: folds, solid: false}
shapes:
  - {box: wall, x: [8, 22], y: [0, 9], z: [0, 5], repeat: 2, step: [26, 0, 0]}
  - {box: curtain, x: [8, 22], y: [1, 8], z: [0, 4], repeat: 2, step: [26, 0, 0]}
  - {box: air, x: [9, 21], y: [1, 8], z: [0, 4], repeat: 2, step: [26, 0, 0]}
  - {box: tiles, x: [8, 22], y: [0, 9], z: [-1, 0], repeat: 2, step: [26, 0, 0]}
  - {box: lamp, x: [13, 15], y: [3, 5], z: [4, 5], repeat: 2, step: [26, 0, 0]}
  - {box: lamp, x: [18, 19], y: [6, 7], z: [4, 5], repeat: 2, step: [26, 0, 0]}
  - {box: pillar, x: [16, 17], y: [1, 2], z: [0, 4], repeat: 2, step: [26, 0, 0]}
  - {box: planks, x: [19, 21], y: [7, 8], z: [0, 2], repeat: 2, step: [26, 0, 0]}
trees:
  - {count: 6, x: [8, 48], y: [12, 16]}
