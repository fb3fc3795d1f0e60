# Prints the data frame in an .rda file as CSV, without R. The input is the uncompressed file as
# decimal bytes, from `od -An -v -tu1`. `classes` respells the levels of the last column.
# The format is in the manual "R Internals", under "Serialization Formats".

function read_integer(    value) {
    value = ((bytes[at] * 256 + bytes[at + 1]) * 256 + bytes[at + 2]) * 256 + bytes[at + 3]
    at += 4
    return value
}

function read_double(    high, exponent, fraction) {
    high = read_integer()
    exponent = int(high / 2 ^ 20) % 2048
    fraction = (high % 2 ^ 20 + read_integer() / 2 ^ 32) / 2 ^ 20
    return exponent ? (high >= 2 ^ 31 ? -1 : 1) * (1 + fraction) * 2 ^ (exponent - 1023) : 0
}

function read_text(    left, text) {
    for (left = read_integer(); left > 0 && at < size; left--)
        text = text sprintf("%c", bytes[at++])
    return text
}

function read_element(type,    value) {
    if (type == REALS)
        return sprintf("%.15g", read_double())
    if (type != INTEGERS)
        return read_object()
    value = read_integer()
    return value == MISSING ? "?" : value
}

# Returns the text of a string or a symbol. For a vector, returns the number under which its
# elements and its levels are kept.
function read_object(    flags, type, id, i, tag, value) {
    flags = read_integer()
    type = flags % 256
    if (type == NIL)
        return ""
    if (type == STRING)
        return read_text()
    if (type == REFERENCE)
        return symbols[int(flags / 256)]
    if (type == SYMBOL)
        return symbols[++symbol_count] = read_object()
    if (type == PAIR) {
        tag = read_object()
        value = read_object()
        read_object()
        if (tag == "levels")
            last_levels = value
        return value
    }
    if (type != INTEGERS && type != REALS && type != STRINGS && type != LIST)
        exit 1

    id = ++vector_count
    count[id] = read_integer()
    for (i = 1; i <= count[id] && at < size; i++) {
        value = read_element(type)
        element[id, i] = value
    }
    last_levels = ""
    if (int(flags / 512) % 2)
        read_object()
    levels[id] = last_levels
    return id
}

function cell(column, row, is_last,    value) {
    value = element[column, row]
    if (value == "?" || !levels[column])
        return value
    return is_last ? class_names[value] : element[levels[column], value]
}

BEGIN {
    SYMBOL = 1; PAIR = 2; STRING = 9; INTEGERS = 13; REALS = 14; STRINGS = 16; LIST = 19
    NIL = 254; REFERENCE = 255; MISSING = 2 ^ 31
    split(classes, class_names)
}

{
    for (field = 1; field <= NF; field++)
        bytes[size++] = $field + 0
}

END {
    at = length("RDX2\nX\n")
    version = read_integer()
    at += 8 # the versions of R that wrote it and can read it
    if (version == 3)
        read_text() # the encoding

    frame = read_object()
    for (row = 1; row <= count[element[frame, 1]]; row++) {
        line = cell(element[frame, 1], row, 0)
        for (place = 2; place <= count[frame]; place++)
            line = line "," cell(element[frame, place], row, place == count[frame])
        print line
    }
}
