suite = files('made_up.c', 'test_analyzer.c', 'test_controls.c', 'test_decoding.c',
              'test_distances.c', 'test_fields.c', 'test_neural.c', 'test_rate_maps.c')
if has_codecs
  suite += files('test_linear_track.c')
endif
