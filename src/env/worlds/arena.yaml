# A walled square to forage in, with a cue card on one wall and landmarks beyond the others.
extent: [-16, 16, -16, 16]
seed: 1
ground: grass
walk: {route: forage, clearance: 0.5}

blocks:
  card: {colour: [250, 250, 250], light: 1}
  blue_bricks: {colour: [70, 104, 200], texture: bricks}

shapes:
  - {box: stone, x: [-17, 17], y: [-17, 17], z: [0, 3]}
  - {box: air, x: [-16, 16], y: [-16, 16], z: [0, 3]}
  - {box: sand, x: [-16, 16], y: [-16, 16], z: [-1, 0]}
  - {box: card, x: [-5, 5], y: [16, 17], z: [0, 3]}
  - {box: bricks, x: [18, 22], y: [4, 8], z: [0, 12]}
  - {box: blue_bricks, x: [-22, -18], y: [-22, -18], z: [0, 9]}
  - {dome: dirt, x: [0, 18], y: [-27, -18], z: [0, 8]}

trees:
  - {count: 4, x: [-24, -19], y: [-4, 18]}
