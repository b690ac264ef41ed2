# A grey cylinder with one white cue card, as in place-cell experiments. Nothing else tells one
# direction from another, so moving the card's arc by a quarter turn rotates the whole world.
extent: [-12, 12, -12, 12]
lighting: even
ground: floor
sky: [30, 30, 34]
horizon: [30, 30, 34]
field_of_view: 110
walk: {route: forage, clearance: 0.5, speed: 0.5, turn_rate: 45} # any faster, it hugs the wall

blocks:
  floor: {colour: [96, 90, 84]}
  wall: {colour: [150, 150, 150]}
  card: {colour: [255, 255, 255]}

shapes:
  - {cylinder: wall, x: [-14, 14], y: [-14, 14], z: [0, 5]}
  - {cylinder: card, x: [-14, 14], y: [-14, 14], z: [0, 5], arc: [-50, 50]}
  - {cylinder: air, x: [-12, 12], y: [-12, 12], z: [0, 5]}
