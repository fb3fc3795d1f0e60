subdir('common')

# Each folder appends its dependency object.
builtin_workloads = []
subdir('life')
subdir('mlp')
