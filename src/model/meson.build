sources += files('batch.c', 'checkpoint.c', 'coder.c', 'colours.c', 'contrastive.c', 'keyframes.c',
                 'encode.c', 'encoder.c', 'evaluate.c', 'mapper.c', 'model.c',
                 'model_file.c', 'model_trainer.c', 'motion.c', 'position_decoder.c', 'presets.c', 'stream.c', 'trainer.c',
                 'warp.c', 'weights_file.c')
vector_sources += files('warp_kernel.c')
option_tables += ['cm_model_options', 'cm_train_options', 'cm_decoder_options']
