#include "mlp/network.h"

#include "common/random.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool parse_hidden(const char *hidden, int *widths, int *count, struct speedup_error *error)
{
    const char *next = hidden;
    for (*count = 0;; next++) {
        char *end = NULL;
        next += strspn(next, " ");
        const long width = strtol(next, &end, 10);
        end += strspn(end, " ");
        if (!isdigit((unsigned char)*next) || (*end && *end != 'x' && *end != 'X'))
            return SPEEDUP_REFUSE(
                error, "hidden", "hidden is '%s'; write 12 for one layer or 32x16 for two", hidden);
        if (width < 1 || width > MLP_MAX_WIDTH)
            return SPEEDUP_REFUSE(error, "hidden", "hidden is '%s'; a layer has 1 to %d neurons",
                                  hidden, MLP_MAX_WIDTH);
        if (*count == MLP_MAX_LAYERS - 1)
            return SPEEDUP_REFUSE(error, "hidden", "hidden has more than the limit of %d layers",
                                  MLP_MAX_LAYERS - 1);
        widths[(*count)++] = (int)width;
        next = end;
        if (!*next)
            return true;
    }
}

bool mlp_network_parse(const char *hidden, int inputs, int outputs, int *widths,
                       struct mlp_network *network, struct speedup_error *error)
{
    int hidden_count = 0;
    if (!parse_hidden(hidden, widths + 1, &hidden_count, error))
        return false;
    widths[0] = inputs;
    widths[hidden_count + 1] = outputs;
    *network = (struct mlp_network){.layer_count = hidden_count + 1, .widths = widths};
    for (int layer = 0; layer < network->layer_count; layer++)
        network->weight_count += mlp_layer_weights(network, layer);
    if (network->weight_count > MLP_MAX_WEIGHTS)
        return SPEEDUP_REFUSE(error, "hidden", "the network has %zu weights; the limit is %d",
                              network->weight_count, MLP_MAX_WEIGHTS);
    return true;
}

size_t mlp_network_neurons(const struct mlp_network *network)
{
    size_t neurons = 0;
    for (int layer = 1; layer <= network->layer_count; layer++)
        neurons += (size_t)network->widths[layer];
    return neurons;
}

int mlp_network_widest(const struct mlp_network *network)
{
    int widest = 0;
    for (int layer = 1; layer <= network->layer_count; layer++)
        widest = network->widths[layer] > widest ? network->widths[layer] : widest;
    return widest;
}

void mlp_initial_weights(const struct mlp_problem *problem, float *weights)
{
    for (size_t i = 0; i < problem->network.weight_count; i++)
        weights[i] = (float)((random_draw(problem->seed, 0, i) / 0x1p31 - 1) * 1.2);
}
