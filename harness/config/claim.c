#include "config/claim.h"

#include "config/keys.h"
#include "config/view.h"

#include <math.h>

static const struct key keys[] = {
    {KEY(claim, name, KEY_FILE_NAME), .is_required = true},
    {KEY(claim, says, KEY_TEXT)},
    {KEY(claim, of, KEY_MAP), .form = "parameter: value"},
    {KEY(claim, over, KEY_MAP), .form = "parameter: value"},
    {KEY(claim, where, KEY_SCALAR)},
    {KEY(claim, measure, KEY_SCALAR)},
    {KEY(claim, at_least, KEY_REAL), .minimum = -1e300, 1e300},
    {KEY(claim, at_most, KEY_REAL), .minimum = -1e300, 1e300},
};

bool config_read_claim(const struct config *config, size_t index, struct claim *claim,
                       struct speedup_error *error)
{
    *claim = (struct claim){node_item(config->claims, index), .says = "", .at_least = -INFINITY,
                            .at_most = INFINITY};
    if (!keys_read(claim->node, "a claim", NAME_TABLE(keys), claim, error) ||
        !config_check_patterns(claim->of, error) || !config_check_patterns(claim->over, error) ||
        !config_check_entry_name(config->claims, index, error))
        return false;
    const char *name = NULL;
    claim->experiment = node_find(claim->over, CLAIM_EXPERIMENT_KEY);
    if (!node_file_name(claim->experiment, CLAIM_EXPERIMENT_KEY, &name, error))
        return false;
    if (isinf(claim->at_least) && isinf(claim->at_most))
        return NODE_FAIL(claim->node, error, "the claim %s needs at_least, at_most or both",
                         claim->name);
    return claim->at_least <= claim->at_most ||
           NODE_FAIL(claim->node, error, "the claim %s has its at_least above its at_most",
                     claim->name);
}
