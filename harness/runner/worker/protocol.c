#include "runner/worker/protocol.h"

#include <string.h>

/* A message starts with its whole length. Every part is padded, so numbers can be used in place. */
enum { ALIGNMENT = sizeof(uint64_t) };

struct cursor {
    const char *next;
    size_t left;
    bool failed;
};

static size_t padded(size_t length)
{
    return (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void put(struct buffer *message, const void *bytes, size_t length)
{
    static const char zeros[ALIGNMENT];
    buffer_add_bytes(message, bytes, length);
    buffer_add_bytes(message, zeros, padded(length) - length);
}

/* A message is a structure, then the arrays that it points to, and then the texts of its values. */
static void begin(const void *structure, size_t size, struct buffer *message)
{
    buffer_truncate(message, 0);
    put(message, &(uint64_t){0}, sizeof(uint64_t));
    put(message, structure, size);
}

static void end(const struct speedup_value *values, size_t count, struct buffer *message)
{
    for (const struct speedup_value *value = values; value < values + count; value++) {
        if (value->text)
            put(message, value->text, strlen(value->text) + 1);
        if (value->path)
            put(message, value->path, strlen(value->path) + 1);
    }
    if (!message->failed)
        memcpy(message->data, &(uint64_t){message->length}, sizeof(uint64_t));
}

void order_encode(const struct order *order, struct buffer *message)
{
    const struct noise_request *noise = &order->repetition.noise;
    begin(order, sizeof *order, message);
    put(message, noise->quiet_levels, noise->cpu_count * sizeof(double));
    put(message, order->detail, order->detail_size);
    end(order->repetition.values, SPEEDUP_MAX_PARAMETERS, message);
}

void measurement_encode(const struct measurement *measurement, struct buffer *message)
{
    begin(measurement, sizeof *measurement, message);
    put(message, measurement->answer.numbers, measurement->answer.count * sizeof(double));
    end(measurement->outputs, SPEEDUP_MAX_COLUMNS, message);
}

static const void *take(struct cursor *cursor, size_t length)
{
    cursor->failed = cursor->failed || padded(length) > cursor->left;
    if (cursor->failed)
        return NULL;
    const char *bytes = cursor->next;
    cursor->next += padded(length);
    cursor->left -= padded(length);
    return bytes;
}

/* They are the last part, so this returns whether the whole message was sound. */
static bool take_texts(struct cursor *cursor, struct speedup_value *values, size_t count)
{
    for (struct speedup_value *value = values; value < values + count; value++) {
        if (value->text)
            value->text = take(cursor, strnlen(cursor->next, cursor->left) + 1);
        if (value->path)
            value->path = take(cursor, strnlen(cursor->next, cursor->left) + 1);
    }
    return !cursor->failed && cursor->left == 0;
}

static bool take_structure(const struct buffer *message, struct cursor *cursor, void *structure,
                           size_t size)
{
    *cursor = (struct cursor){buffer_text(message), message->length, false};
    (void)take(cursor, sizeof(uint64_t));
    const void *bytes = take(cursor, size);
    if (bytes)
        memcpy(structure, bytes, size);
    return bytes != NULL;
}

bool order_decode(const struct buffer *message, struct order *order)
{
    struct cursor cursor;
    struct noise_request *noise = &order->repetition.noise;
    if (!take_structure(message, &cursor, order, sizeof *order) || noise->cpu_count > MAX_CPUS)
        return false;
    noise->quiet_levels = take(&cursor, noise->cpu_count * sizeof(double));
    order->detail = take(&cursor, order->detail_size);
    return take_texts(&cursor, order->repetition.values, SPEEDUP_MAX_PARAMETERS);
}

bool measurement_decode(const struct buffer *message, struct measurement *measurement)
{
    /* A workload that writes out of bounds can damage anything that its worker sends. */
    struct cursor cursor;
    if (!take_structure(message, &cursor, measurement, sizeof *measurement) ||
        measurement->status >= STATUS_COUNT || measurement->disturbed_by >= CAUSE_COUNT ||
        measurement->answer.count > MAX_ANSWER_NUMBERS)
        return false;
    measurement->cause.message[sizeof measurement->cause.message - 1] = '\0';
    measurement->cause.parameter = NULL;
    measurement->answer.numbers = take(&cursor, measurement->answer.count * sizeof(double));
    return take_texts(&cursor, measurement->outputs, SPEEDUP_MAX_COLUMNS);
}
