suite = files('made_up.c', 'test_analyzer.c', 'test_controls.c', 'test_decoding.c',
              'test_distances.c', 'test_fields.c', 'test_neural.c', 'test_rate_maps.c',
              'test_cells.c', 'test_spikes.c', 'test_walks.c')
if has_codecs
  suite += files('test_linear_track.c', 'test_spike_files.c')
endif
