kind: tracking
title: Occluded tracking
description: >
  A DDC follows a circling target that is hidden half of the time, and revises where it was once
  it is seen again.
