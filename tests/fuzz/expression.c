/* An expression is refused with its place, or it gives a finite value or a failure with its place.
 */
#include "config/expression.h"
#include "target.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"n", "x", "cc", "on", "v"};
    static const struct operand values[] = {{SPEEDUP_INTEGER, .integer = 6},
                                            {SPEEDUP_REAL, .real = 0.5},
                                            {SPEEDUP_TEXT, .text = "gcc"},
                                            {SPEEDUP_BOOLEAN, .integer = 1},
                                            {SPEEDUP_REAL, .real = 3.1, .text = "3.10"}};
    struct buffer text = {0};
    buffer_add_bytes(&text, data, size);
    const struct node node = {NODE_SCALAR, .text = buffer_text(&text), .source = "fuzzed.yaml",
                              .line = 3};
    struct evaluator evaluator = evaluator_over(names, SPEEDUP_COUNT(names));
    struct expression expression;
    struct operand result;
    struct speedup_error error;
    if (expression_compile(&evaluator, &node, "where", &expression, &error) &&
        expression_evaluate(&expression, values, &result, &error))
        PROMISE(isfinite(result.real) && (result.type != SPEEDUP_TEXT || result.text));
    else
        PROMISE(strstr(error.message, "fuzzed.yaml:3: "));
    evaluator_free(&evaluator);

    buffer_free(&text);
    return 0;
}
