# An endless corridor of five rooms. Two are red, and alike to the last pixel: curtains hide the
# next room, so only memory can tell them apart.
extent: [0, 30, 0, 5]
wrap: x
roof: 3
ground: tiles
walk: {route: one_way, gaze: 10}

blocks:
  # A curtain is a sheet at one end of its cell, so each room has its own on both sides.
  red: {colour: [204, 58, 50], texture: bricks}
  red_floor: {colour: [204, 58, 50], texture: tiles}
  red_entry: {colour: [204, 58, 50], texture: folds, solid: false, parts: [[0, 0, 0, 1, 0, 1]]}
  red_exit: {colour: [204, 58, 50], texture: folds, solid: false, parts: [[1, 1, 0, 1, 0, 1]]}
  green: {colour: [70, 172, 76], texture: bricks}
  green_floor: {colour: [70, 172, 76], texture: tiles}
  green_entry: {colour: [70, 172, 76], texture: folds, solid: false, parts: [[0, 0, 0, 1, 0, 1]]}
  green_exit: {colour: [70, 172, 76], texture: folds, solid: false, parts: [[1, 1, 0, 1, 0, 1]]}
  blue: {colour: [62, 104, 226], texture: bricks}
  blue_floor: {colour: [62, 104, 226], texture: tiles}
  blue_entry: {colour: [62, 104, 226], texture: folds, solid: false, parts: [[0, 0, 0, 1, 0, 1]]}
  blue_exit: {colour: [62, 104, 226], texture: folds, solid: false, parts: [[1, 1, 0, 1, 0, 1]]}
  yellow: {colour: [226, 204, 56], texture: bricks}
  yellow_floor: {colour: [226, 204, 56], texture: tiles}
  yellow_entry: {colour: [226, 204, 56], texture: folds, solid: false, parts: [[0, 0, 0, 1, 0, 1]]}
  yellow_exit: {colour: [226, 204, 56], texture: folds, solid: false, parts: [[1, 1, 0, 1, 0, 1]]}

shapes:
  - {box: red, x: [0, 6], y: [-1, 6], z: [0, 3], repeat: 2, step: [12, 0, 0]}
  - {box: red_floor, x: [0, 6], y: [0, 5], z: [-1, 0], repeat: 2, step: [12, 0, 0]}
  - {box: red_entry, x: [0, 1], y: [0, 5], z: [0, 3], repeat: 2, step: [12, 0, 0]}
  - {box: red_exit, x: [5, 6], y: [0, 5], z: [0, 3], repeat: 2, step: [12, 0, 0]}

  - {box: green, x: [6, 12], y: [-1, 6], z: [0, 3]}
  - {box: green_floor, x: [6, 12], y: [0, 5], z: [-1, 0]}
  - {box: green_entry, x: [6, 7], y: [0, 5], z: [0, 3]}
  - {box: green_exit, x: [11, 12], y: [0, 5], z: [0, 3]}

  - {box: blue, x: [18, 24], y: [-1, 6], z: [0, 3]}
  - {box: blue_floor, x: [18, 24], y: [0, 5], z: [-1, 0]}
  - {box: blue_entry, x: [18, 19], y: [0, 5], z: [0, 3]}
  - {box: blue_exit, x: [23, 24], y: [0, 5], z: [0, 3]}

  - {box: yellow, x: [24, 30], y: [-1, 6], z: [0, 3]}
  - {box: yellow_floor, x: [24, 30], y: [0, 5], z: [-1, 0]}
  - {box: yellow_entry, x: [24, 25], y: [0, 5], z: [0, 3]}
  - {box: yellow_exit, x: [29, 30], y: [0, 5], z: [0, 3]}

  - {box: air, x: [1, 5], y: [0, 5], z: [0, 3], repeat: 5, step: [6, 0, 0]}
  - {box: tiles, y: [-1, 6], z: [3, 4]}
  - {box: lamp, x: [2, 4], y: [2, 3], z: [3, 4], repeat: 5, step: [6, 0, 0]}

regions:
  red_1: [0, 6, 0, 5]
  green: [6, 12, 0, 5]
  red_2: [12, 18, 0, 5]
  blue: [18, 24, 0, 5]
  yellow: [24, 30, 0, 5]
