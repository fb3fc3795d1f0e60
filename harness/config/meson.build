config_sources = files('config.c', 'difference.c', 'node.c', 'yaml_read.c', 'yaml_write.c')
