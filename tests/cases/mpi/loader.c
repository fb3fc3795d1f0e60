/* Runs the `main` of a library that brings MPI with it, as Python runs its modules. */
#include <dlfcn.h>
#include <string.h>

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    void *found = library ? dlsym(library, "main") : NULL;
    int (*run)(int, char **) = NULL;
    memcpy(&run, &found, sizeof run);
    return run ? run(argc - 1, argv + 1) : 1;
}
