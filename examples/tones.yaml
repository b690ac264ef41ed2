kind: tones
title: The auditory continuity illusion
description: >
  A DDC learns to hear a tone and a masking noise, from sampled examples alone. It then revises
  what it heard under the noise by what follows, as a listener does.
ddc:
  lags: 9
