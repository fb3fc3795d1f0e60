/* The mlp workload's definition in double precision, sharing no code with the trainers. */
#ifndef TESTS_MLP_REFERENCE_H
#define TESTS_MLP_REFERENCE_H

#include "mlp/problem.h"

/* Each returns an array that the caller frees. */
double *reference_initial_weights(const struct mlp_problem *problem);
double *reference_train(const struct mlp_problem *problem, int epochs);

/* Half the squared error, summed over outputs and averaged over rows. */
double reference_loss(const struct mlp_problem *problem, const double *weights);

#endif
