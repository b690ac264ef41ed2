suite = files('test_yaml.c')
