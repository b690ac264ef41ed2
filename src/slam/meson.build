sources += files('calibration.c', 'keyframes.c')
