/* Times FANN's batch training on random rows. Each argument is name:rows:inputs:hidden:outputs. */
#include <floatfann.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS, INPUTS, HIDDEN, OUTPUTS, SIZES };
enum { REPETITIONS = 3 };

static const double seconds_per_repetition = 0.5;

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The best of several repetitions, which favours the peer. */
static double seconds_per_epoch(struct fann *network, struct fann_train_data *rows)
{
    double best = 0;
    for (int repetition = 0; repetition < REPETITIONS; repetition++) {
        const double start = now();
        int epochs = 0;
        for (; now() - start < seconds_per_repetition; epochs++)
            (void)fann_train_epoch(network, rows);
        const double seconds = (now() - start) / epochs;
        best = best == 0 || seconds < best ? seconds : best;
    }
    return best;
}

static bool measure(const char *name, const unsigned *sizes)
{
    struct fann *network = fann_create_standard(3, sizes[INPUTS], sizes[HIDDEN], sizes[OUTPUTS]);
    struct fann_train_data *rows = fann_create_train(sizes[ROWS], sizes[INPUTS], sizes[OUTPUTS]);
    const bool ok = network && rows;
    if (ok) {
        for (unsigned row = 0; row < sizes[ROWS]; row++) {
            for (unsigned i = 0; i < sizes[INPUTS]; i++)
                rows->input[row][i] = (float)drand48();
            for (unsigned i = 0; i < sizes[OUTPUTS]; i++)
                rows->output[row][i] = (float)drand48();
        }
        fann_set_training_algorithm(network, FANN_TRAIN_BATCH);
        fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
        fann_set_activation_function_hidden(network, FANN_SIGMOID);
        fann_set_activation_function_output(network, FANN_SIGMOID);
        printf("FANN,serial/tuned,%s,%.6g\n", name, seconds_per_epoch(network, rows));
    }
    fann_destroy_train(rows);
    fann_destroy(network);
    return ok;
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        char *rest = arguments[i];
        const char *name = strsep(&rest, ":");
        unsigned sizes[SIZES] = {0};
        for (int size = 0; size < SIZES && rest; size++)
            sizes[size] = (unsigned)strtoul(strsep(&rest, ":"), NULL, 10);
        if (sizes[OUTPUTS] == 0 || !measure(name, sizes)) {
            (void)fprintf(stderr, "cannot time FANN on %s\n", name);
            return 1;
        }
    }
    return 0;
}
