# The blocks that every world may use. A world's own `blocks` add to these, or replace them.
grass: {colour: [104, 160, 66], texture: grass}
sand: {colour: [214, 198, 146], texture: grass}
dirt: {colour: [134, 100, 68], texture: grass}
stone: {colour: [142, 140, 138], texture: rock}
water: {colour: [52, 104, 196], texture: water, solid: false}
log: {colour: [122, 90, 54], texture: bark}
leaves: {colour: [62, 130, 46], texture: leaves}
planks: {colour: [186, 146, 88], texture: planks}
bricks: {colour: [170, 86, 66], texture: bricks}
tiles: {colour: [206, 204, 198], texture: tiles}
lamp: {colour: [255, 248, 222], light: 15}
torch:
  colour: [255, 204, 84]
  light: 14
  solid: false
  parts: [[0.44, 0.56, 0.44, 0.56, 0, 0.6], [0.36, 0.64, 0.36, 0.64, 0.6, 0.9]]
fence_x:
  colour: [164, 124, 74]
  texture: bark
  parts:
    - [0.38, 0.62, 0.38, 0.62, 0, 1]
    - [0, 1, 0.44, 0.56, 0.3, 0.46]
    - [0, 1, 0.44, 0.56, 0.7, 0.86]
fence_y:
  colour: [164, 124, 74]
  texture: bark
  parts:
    - [0.38, 0.62, 0.38, 0.62, 0, 1]
    - [0.44, 0.56, 0, 1, 0.3, 0.46]
    - [0.44, 0.56, 0, 1, 0.7, 0.86]
