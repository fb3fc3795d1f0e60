/* Clears away the figures that an earlier report drew and this one has not. */
#ifndef REPORT_STALE_H
#define REPORT_STALE_H

#include "report/document.h"

#define stale_figures_remove document_remove_stale_figures

#endif
