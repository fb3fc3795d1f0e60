/* appendix.md and appendix.tex: the description of a packed folder, as a conference asks for. */
#ifndef REPORT_APPENDIX_H
#define REPORT_APPENDIX_H

#include "base/words.h"
#include "results/checksums.h"

struct appendix_files {
    struct words taken;
    struct checksums needed;   /* that a reader has to supply, by where they go */
    struct checksums programs; /* that the system has to have */
};

bool appendix_write(const char *folder, const struct appendix_files *files,
                    struct speedup_error *error);

#endif
