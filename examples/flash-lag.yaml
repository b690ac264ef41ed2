kind: flash-lag
title: The flash-lag effect, with reversal
description: >
  A DDC learns to follow a target from the spikes of 30 pixels. It is then shown one that turns
  where it never has before.
