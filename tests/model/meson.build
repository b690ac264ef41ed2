suite = files('fixtures.c', 'test_contrastive.c', 'test_decoder.c', 'test_fork.c', 'test_mapper.c', 'test_model.c',
              'test_stored.c', 'test_stream.c', 'test_trainer.c')
