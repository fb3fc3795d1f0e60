/* How well trained weights fit some rows. */
#ifndef MLP_SCORE_H
#define MLP_SCORE_H

#include "mlp/problem.h"

#include <speedup/workload.h>

struct mlp_score {
    double mean_squared_error; /* over rows and outputs */
    double accuracy;           /* the share of rows whose outputs pick the class of their targets */
};

bool mlp_score(const struct mlp_network *network, const float *weights, const struct mlp_rows *rows,
               struct mlp_score *score, struct speedup_error *error);

#endif
