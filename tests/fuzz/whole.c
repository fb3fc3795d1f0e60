/* Any file that a program writes, as a check. */
#include "runner/command/whole.h"
#include "base/file.h"
#include "target.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct speedup_error error;
    struct whole whole;
    int source = 0;
    int spool = 0;
    PROMISE(file_open_temporary(&source, &error) && file_open_temporary(&spool, &error));
    PROMISE(file_write_all(source, data, size) && whole_read(source, spool, &whole, &error));
    PROMISE(whole.part.count <= (size + 1) / 2);
    PROMISE(whole.part.count == 0 ||
            (isfinite(whole.root_mean_square) &&
             lseek(spool, 0, SEEK_END) == (off_t)(whole.part.count * sizeof(double))));
    PROMISE(close(source) == 0 && close(spool) == 0);
    return 0;
}
