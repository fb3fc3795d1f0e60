/* Runs each library that is named, as Python runs its modules. A "-" closes the one before. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    void *library = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "-") == 0) {
            if (!library || dlclose(library) != 0)
                return 1;
            continue;
        }
        library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        void *found = library ? dlsym(library, "run") : NULL;
        int (*run)(void) = NULL;
        memcpy(&run, &found, sizeof run);
        if (!run || printf("answer %d\n", run()) < 0)
            return 1;
    }
    return 0;
}
