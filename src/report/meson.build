if has_codecs
  sources += files('marks.c', 'page.c', 'picture.c', 'plot.c', 'report.c', 'scale.c', 'values.c')
  # The sections.
  sources += files('data.c', 'decoding.c', 'details.c', 'fields.c', 'geometry.c', 'localization.c',
                   'published.c',
                   'slam.c', 'subjects.c', 'summary.c', 'training.c')
  sources += files('cell_scores.c', 'remapping.c', 'spikes.c', 'units.c')
  sources += files('postdiction.c')
else
  sources += files('unsupported.c')
endif
