/* Any file that a program writes, as a check. */
#include "base/file.h"
#include "runner/output/value.h"
#include "target.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct speedup_error error;
    struct check whole;
    int source = 0;
    int spool = 0;
    PROMISE(file_open_temporary(&source, &error) && file_open_temporary(&spool, &error));
    PROMISE(file_write_all(source, data, size) && check_read_file(source, spool, &whole, &error));
    PROMISE(whole.part.count <= (size + 1) / 2);
    PROMISE(whole.part.count == 0 ||
            (isfinite(whole.cell.real) &&
             lseek(spool, 0, SEEK_END) == (off_t)(whole.part.count * sizeof(double))));
    PROMISE(close(source) == 0 && close(spool) == 0);
    return 0;
}
