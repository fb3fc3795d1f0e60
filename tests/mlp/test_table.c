/* Tables as people save them give the clean table's numbers, or a message that names the cause. */
#include "base/csv.h"
#include "mlp/table/table.h"
#include "support/dice.h"
#include "support/unit.h"

#include <unistd.h>

#define HEADER "size,colour,sold\n"
#define LATER_ROWS "-2,blue,no\n3.25,red,no\n4,dark green,yes\n0.5,blue,yes\n"
#define ROWS "1.5,red,yes\n" LATER_ROWS
#define CLEAN "1.5 0 0; -2 1 1; 3.25 0 1; 4 2 0; 0.5 1 0"

static const struct mlp_table_options defaults;

static void expect(const char *text, struct mlp_table_options options, const char *expected)
{
    struct mlp_table table;
    struct speedup_error error = {0};
    REQUIRE(mlp_table_parse(text, strlen(text), "t.csv", &options, &table, &error), "%s, in:\n%s",
            error.message, text);
    struct buffer cells = {0};
    for (size_t row = 0; row < table.row_count; row++) {
        for (size_t i = 0; i <= table.input_count; i++)
            buffer_format(&cells, "%s%g", i ? " " : row ? "; " : "", table.columns[i][row]);
    }
    REQUIRE(strcmp(buffer_text(&cells), expected) == 0, "read %s from:\n%s", buffer_text(&cells),
            text);
    buffer_free(&cells);
    mlp_table_free(&table);
}

/* Returns the parameter that was blamed. */
static const char *refuse(const char *text, struct mlp_table_options options, const char *message)
{
    struct mlp_table table;
    struct speedup_error error = {0};
    REQUIRE(!mlp_table_parse(text, strlen(text), "t.csv", &options, &table, &error),
            "accepted:\n%s", text);
    ASSERT_CONTAINS(error.message, message);
    mlp_table_free(&table);
    return error.parameter;
}

static struct mlp_table parse(const char *text)
{
    struct mlp_table table;
    struct speedup_error error = {0};
    ASSERT_OK(mlp_table_parse(text, strlen(text), "t.csv", &defaults, &table, &error), error);
    return table;
}

UNIT_TEST(every_way_of_saving_gives_the_same_numbers)
{
    static const char *const forms[] = {
        ROWS,
        HEADER ROWS,
        "\xef\xbb\xbf" ROWS,
        "\n\n" HEADER ",,\n1.5,red,yes\n   \n" LATER_ROWS "\n,,\n",
        "1.5,red,yes\r\n-2,blue,no\r\n3.25,red,no\r\n4,dark green,yes\r\n0.5,blue,yes",
        "1.5,red,yes\r-2,blue,no\r3.25,red,no\r4,dark green,yes\r0.5,blue,yes\r",
        "1.5;red;yes\n-2;blue;no\n3.25;red;no\n4;dark green;yes\n0.5;blue;yes\n",
        "1,5;red;yes\n-2,0;blue;no\n3,25;red;no\n4,0;dark green;yes\n0,5;blue;yes\n",
        "1,5\tred\tyes\n-2\tblue\tno\n3,25\tred\tno\n4\tdark green\tyes\n0,5\tblue\tyes\n",
        "\"1,5\",red,yes\n-2,blue,no\n\"3,25\",red,no\n4,dark green,yes\n\"0,5\",blue,yes\n",
        "1.5,\tred,\tyes\n-2,\tblue,\tno\n3.25,\tred,\tno\n4,\tdark "
        "green,\tyes\n0.5,\tblue,\tyes\n",
        "1.5, \"red\" , yes \n" LATER_ROWS,
        "\" 1.5 \",\"red \",\"\xc2\xa0yes\xc2\xa0\"\n" LATER_ROWS,
        "+15e-1,red,yes\n−2,blue,no\n3.250,red,no\n4.,dark green,yes\n.5,blue,yes\n",
        "1.5,red,yes,\n-2,blue,no,\n3.25,red,no,\n4,dark green,yes,\n0.5,blue,yes,\n",
        ",1.5,red,yes\n,-2,blue,no\n,3.25,red,no\n,4,dark green,yes\n,0.5,blue,yes\n",
        "\"size\n(m; \"\"net\"\")\",\"colour, main\",sold\n" ROWS,
        "tamaño,color,vendido\n" ROWS,
        ",colour,sold\n" ROWS,
        "# size,colour,sold\n" ROWS,
        "sep=,\n" HEADER ROWS,
        "Sales\n\n" HEADER ROWS,
        "Sales\n" ROWS,
        "Sales,,\n,,\n" HEADER ROWS,
        "Sales of 5\" disks, March; all shops\nExported,2024\n" HEADER ROWS,
        "# one, two, three, four\n" ROWS,
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(forms); i++)
        expect(forms[i], defaults, CLEAN);
}

UNIT_TEST(other_encodings_than_utf8_are_refused)
{
    refuse("\xff\xfe" HEADER ROWS, defaults, "t.csv:1: this is not text in UTF-8");
    refuse(HEADER "caf\xe9" ROWS, defaults, "t.csv:2: this is not text in UTF-8");
}

UNIT_TEST(the_separator_is_not_confused_with_text_or_decimals)
{
    expect("1,5;2,5\n2,5;3,5\n3,5;4,5\n4,5;5,5\n5,5;6,5\n", defaults,
           "1.5 2.5; 2.5 3.5; 3.5 4.5; 4.5 5.5; 5.5 6.5");
    expect("1,a;b,0\n2,a;c,1\n3,a;b,0\n4,a;c,1\n5,a;b,0\n", defaults,
           "1 0 0; 2 1 1; 3 0 0; 4 1 1; 5 0 0");
    expect("1,250;0\n2;1\n3;0\n4;1\n5;0\n", defaults, "1.25 0; 2 1; 3 0; 4 1; 5 0");
    refuse("\"1,250\",0\n2,1\n3,0\n4,1\n5,0\n", defaults, "t.csv:1: column 1: the comma");
    refuse("1,5;0\n2;1\n3;0\n4;1.5\n5;0\n", defaults, "line 4, column 2 has a full stop");
    refuse("1 0\n2 1\n3 0\n4 1\n5 0\n", defaults, "t.csv:1: only one column");
}

UNIT_TEST(a_full_stop_that_may_group_thousands_is_not_guessed)
{
    refuse("980;0\n1.250;1\n12.000;0\n4;1\n5;0\n", defaults, "t.csv:2: column 1: the full stop");
    refuse("0\t980\n1\t1.250\n0\t3\n1\t4\n0\t5\n", defaults, "t.csv:2: column 2: the full stop");
    expect("980,0\n1.250,1\n3,0\n4,1\n5,0\n", defaults, "980 0; 1.25 1; 3 0; 4 1; 5 0");
    expect("980;0\n1.250;1\n3;0.5\n4;1\n5;0\n", defaults, "980 0; 1.25 1; 3 0.5; 4 1; 5 0");
    expect("1.125;0\n1.250;1\n3.000;0\n4.000;1\n5.000;0\n", defaults,
           "1.125 0; 1.25 1; 3 0; 4 1; 5 0");
}

UNIT_TEST(rows_with_missing_values_are_dropped_before_labels_get_codes)
{
    static const char text[] = HEADER "?,pink,no\n" ROWS "1,,no\n2,red,NA\n";
    expect(text, defaults, CLEAN);
    struct mlp_table table = parse(text);
    assert_int_equal(table.dropped_rows, 3);
    assert_int_equal(table.first_dropped_line, 2);
    mlp_table_free(&table);

    expect("?,pink,no\n" ROWS, defaults, CLEAN);
    expect(ROWS "7,?,no\n", (struct mlp_table_options){.ignore = "2"},
           "1.5 0; -2 1; 3.25 1; 4 0; 0.5 0; 7 1");
    expect("1,?,no\n" ROWS ROWS, (struct mlp_table_options){.row_limit = 5}, CLEAN);
    refuse("a,b,c\n1,,0\n2,,1\n3,,0\n4,,1\n5,,0\n", defaults, "column 2 has the most missing");
}

UNIT_TEST(a_bad_cell_is_named_with_its_line_and_column)
{
    static const char *const cells[][2] = {
        {"oops", "is not a number"}, {"1.2.3", "is not a plain"},  {"0x10", "is not a number"},
        {"n/a", "is not a number"},  {"#DIV/0!", "not a number"},  {"NaN", "is not a finite"},
        {"-inf", "is not a finite"}, {"Infinity", "not a finite"}, {"1e999", "not a finite"},
        {"1e39", "is not a finite"}, {"12%", "is not a plain"},    {"$5", "is not a plain"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cells); i++) {
        struct buffer text = {0};
        struct buffer place = {0};
        buffer_format(&text, "Title\n\n" HEADER ROWS "%s,red,no\n" ROWS, cells[i][0]);
        buffer_format(&place, "t.csv:9: column 1 (size): '%s' ", cells[i][0]);
        refuse(buffer_text(&text), defaults, buffer_text(&place));
        refuse(buffer_text(&text), defaults, cells[i][1]);
        buffer_free(&text);
        buffer_free(&place);
    }
    refuse("oops,red,yes\n" ROWS, defaults, "t.csv:1: column 1: 'oops' is not a number");
    refuse(HEADER ROWS HEADER ROWS, defaults, "t.csv:7: column 1 (size): 'size' is not");
    refuse(ROWS "1,nan,no\n", defaults, "t.csv:6: column 2: 'nan' is not a finite");
    refuse(ROWS "\"a\nb\",red,no\n", defaults, "t.csv:6: column 1: 'a b' is not");
}

UNIT_TEST(a_ragged_row_is_never_taken_for_a_title)
{
    refuse(HEADER ROWS "1,red\n", defaults, "t.csv:7: column 3 is missing");
    refuse(HEADER "1,red,no,2\n" ROWS, defaults, "t.csv:2: column 4 is one too many");
    refuse("1,red\n" ROWS, defaults, "t.csv:1: the line has 2 columns");
    refuse("1,2,red,no\n" ROWS, defaults, "t.csv:1: the line has 4 columns");
    refuse("colour,sold\n" ROWS, defaults, "t.csv:1: the line has 2 columns");
    refuse(HEADER "1,red\n" ROWS, defaults, "t.csv:2: column 3 is missing");
    refuse(ROWS "1,\"red,no\n", defaults, "t.csv:6: the quotation mark in column 2");
}

UNIT_TEST(numbers_and_words_mix_only_as_a_few_common_labels)
{
    expect("5more,1\n2,0\n3,1\n5more,0\n2.0,1\n3,0\n5more,1\n2,0\n", defaults,
           "0 1; 1 0; 2 1; 0 0; 1 1; 2 0; 0 1; 1 0");
    static const char rare[] = "2,0\n3,1\n2,0\n3,1\n2,0\n3,1\n5more,0\n";
    refuse(rare, defaults, "t.csv:7: column 1: '5more' is not a number");
    expect(rare, (struct mlp_table_options){.labels = "1"}, "0 0; 1 1; 0 0; 1 1; 0 0; 1 1; 2 0");
    refuse("0,0\n1,1\n-,0\n0,1\n-,0\n1,1\n-,0\n0,1\n", defaults, "t.csv:3: column 1: '-' is not");
    refuse("0,0\nnull,1\nnull,0\nnull,1\n1,0\n", defaults, "t.csv:2: column 1: 'null' is not");
    refuse("a,b\n1%,0\n2%,1\n1%,0\n2%,1\n3%,0\n", defaults, "'1%' is not a plain number");
    expect("10-19,0\n20-29,1\n10-19,0\n30-39,1\n20-29,0\n", defaults, "0 0; 1 1; 0 0; 2 1; 1 0");

    struct buffer text = {0};
    for (int row = 0; row < 20; row++)
        buffer_format(&text, "%d.5 kg,%d\n", row, row % 2);
    refuse(buffer_text(&text), defaults, "t.csv:1: column 1: '0.5 kg' is not a plain number");
    buffer_truncate(&text, 0);
    for (int row = 0; row < 20; row++)
        buffer_format(&text, "%s%d,%d\n", row % 4 ? "<" : "", row + 5, row % 2);
    refuse(buffer_text(&text), defaults, "t.csv:2: column 1: '<6' is not a number");
    buffer_free(&text);
}

UNIT_TEST(labels_that_look_alike_get_a_warning)
{
    struct mlp_table table = parse(HEADER ROWS "1,Dark\xc2\xa0green.,no\n");
    ASSERT_CONTAINS(table.warning.message, "t.csv:7: column 2 (colour): 'Dark");
    ASSERT_CONTAINS(table.warning.message, "and 'dark green' count as different labels");
    mlp_table_free(&table);
    table = parse(HEADER ROWS);
    assert_string_equal(table.warning.message, "");
    mlp_table_free(&table);
}

/* Ids in any order, from any start, with gaps and dropped rows, beside columns that are none. */
UNIT_TEST(inputs_that_number_the_rows_are_found)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct dice dice = {.seed = seed};
        enum { MOST_ROWS = 200 };
        const int rows = roll(&dice, 30, MOST_ROWS);
        int ids[MOST_ROWS];
        for (int row = 0, id = roll(&dice, -50, 1000000); row < rows; row++) {
            const int place = seed % 2 ? roll(&dice, 0, row) : row;
            ids[row] = id += 1 + one_in(&dice, 4);
            ids[row] = ids[place];
            ids[place] = id;
        }
        struct buffer text = {0};
        buffer_add(&text, "halves,id,sparse,pairs,name,group,y\n");
        for (int row = 0; row < rows; row++)
            buffer_format(&text, "%d.5,%d,%d,%d,n%d,g%d,%s\n", row, ids[row], 7 * row, row / 2,
                          row == 1 ? 0 : row, row % 5, row >= 20 && one_in(&dice, 2) ? "?" : "1");
        struct mlp_table table = parse(buffer_text(&text));
        REQUIRE(table.numbering_inputs == 2, "%zu in:\n%s", table.numbering_inputs, text.data);
        assert_string_equal(table.numbering_names[0].text, "column 2 (id)");
        assert_string_equal(table.numbering_names[1].text, "column 5 (name)");
        mlp_table_free(&table);
        buffer_free(&text);
    }
    struct mlp_table few = parse("1,a\n2,b\n3,a\n4,b\n5,a\n");
    assert_int_equal(few.numbering_inputs, 0);
    mlp_table_free(&few);
}

UNIT_TEST(a_header_is_found_or_asked_about)
{
    const struct mlp_table_options present = {.header = MLP_HEADER_PRESENT};
    const struct mlp_table_options absent = {.header = MLP_HEADER_ABSENT};
    expect("kind,class\na,x\nb,y\na,y\nb,x\na,x\n", defaults, "0 0; 1 1; 0 1; 1 0; 0 0");
    expect("name,class\nann,x\nbob,y\ncy,y\ndi,z\ned,z\n", defaults, "0 0; 1 1; 2 1; 3 2; 4 2");
    expect("c,x\nb,y\na,y\nb,x\na,x\n", defaults, "0 0; 1 1; 2 1; 1 0; 2 0");
    refuse(HEADER ROWS, absent, "t.csv:1: column 1: 'size' is not a number");

    static const char years[] = "2019,2020,class\n1,7,a\n2,6,b\n3,5,a\n4,4,b\n5,3,a\n";
    static const char body[] = "1 7 0; 2 6 1; 3 5 0; 4 4 1; 5 3 0";
    refuse(years, defaults, "t.csv:1: this line counts up in ones");
    expect(years, present, body);
    expect(years, (struct mlp_table_options){.target = "class"}, body);
    expect(years, absent, "2019 2020 0; 1 7 1; 2 6 2; 3 5 1; 4 4 2; 5 3 1");
}

UNIT_TEST(columns_are_chosen_by_name_or_number)
{
    typedef struct mlp_table_options options;
    static const char text[] = HEADER ROWS;
    static const char size_last[] = "0 0 1.5; 1 1 -2; 0 1 3.25; 2 0 4; 1 0 0.5";
    expect(text, (options){.target = "size"}, size_last);
    expect(text, (options){.target = " SIZE "}, size_last);
    expect(ROWS, (options){.target = "1"}, size_last);
    expect(text, (options){.ignore = "sold, 3,"}, "1.5 0; -2 1; 3.25 0; 4 2; 0.5 1");
    expect("\"a, b\",A,a\n" ROWS, (options){.target = "a, b"}, size_last);
    expect("b,A,a\n" ROWS, (options){.target = "a"}, CLEAN);

    assert_string_equal(
        refuse(text, (options){.target = "price"},
               "no column 'price'; give a number from 1 to 3 or a name: size, colour"),
        "target");
    assert_string_equal(refuse(text, (options){.ignore = "1,0"}, "no column '0'"), "ignore");
    assert_string_equal(refuse(ROWS, (options){.labels = "4"}, "no column '4'"), "labels");
    refuse("a,a,b\n" ROWS, (options){.target = "a"}, "more than one column 'a'");
    refuse(text, (options){.target = "1", .ignore = "size"}, "is the target, but is ignored");
    refuse(text, (options){.ignore = "1,2"}, "no column is left as an input");
}

UNIT_TEST(an_arff_file_that_cannot_be_read_is_named)
{
    refuse("@relation sales\n@attribute size real\n@attribute colour {red,blue,'dark green'}\n"
           "@attribute sold {yes,no}\n@data\n" ROWS,
           defaults, "t.csv:1: this is in the ARFF format; save it as CSV");
    refuse("% Sales, by shop\r\n\r\n @RELATION\tsparse\r\n@DATA\r\n{0 1, 2 1}\r\n{1 4}\r\n",
           defaults, "t.csv:3: this is in the ARFF format");
    refuse("@relationship,b\n1,2\n", defaults, "too few complete rows");

    static const char titled[] = "@relation sales\n@attribute size real\n@data\n" ROWS;
    expect(titled, defaults, CLEAN);
    refuse(titled, (struct mlp_table_options){.target = "size"}, "give a number from 1 to 3");
}

UNIT_TEST(tables_too_small_or_too_large_are_refused)
{
    refuse("", defaults, "t.csv:1: the table is empty");
    refuse(" \n\n", defaults, "t.csv:1: the table is empty");
    refuse(HEADER, defaults, "too few complete rows: 0");
    refuse(HEADER LATER_ROWS, defaults, "too few complete rows: 4");
    refuse("PK\3\4", defaults, "workbook");

    struct buffer wide = {0};
    for (int i = 0; i < CSV_MAX_FIELDS; i++)
        buffer_add(&wide, "1,");
    buffer_add(&wide, "1\n");
    refuse(buffer_text(&wide), defaults, "t.csv:1: 16385 columns are more than the limit");
    buffer_free(&wide);

    char path[] = "/tmp/speedup-table-XXXXXX";
    const int descriptor = mkstemp(path);
    assert_int_equal(ftruncate(descriptor, MLP_TABLE_MAX_BYTES + 1), 0);
    assert_int_equal(close(descriptor), 0);
    struct mlp_table table;
    struct speedup_error error = {0};
    assert_false(mlp_table_read(path, &defaults, &table, &error));
    assert_int_equal(unlink(path), 0);
    ASSERT_CONTAINS(error.message, "larger than the limit of 256 MiB");
    mlp_table_free(&table);
}

UNIT_TEST(a_pipe_is_refused_as_it_can_be_read_only_once)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], ROWS, strlen(ROWS)), strlen(ROWS));
    assert_int_equal(close(ends[1]), 0);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", ends[0]);
    struct mlp_table table;
    struct speedup_error error = {0};
    assert_false(mlp_table_read(path, &defaults, &table, &error));
    ASSERT_CONTAINS(error.message, "not a regular file");
    mlp_table_free(&table);
    assert_int_equal(close(ends[0]), 0);
}

UNIT_TEST(many_labels_keep_their_order_of_appearance)
{
    enum { LABELS = 5000 };
    struct buffer text = {0};
    for (int row = 0; row < 2 * LABELS; row++)
        buffer_format(&text, "name%d,%d\n", row * 7 % LABELS, row % 2);
    struct mlp_table table = parse(buffer_text(&text));
    assert_int_equal(table.row_count, 2 * LABELS);
    for (int row = 0; row < 2 * LABELS; row++)
        assert_int_equal(table.columns[0][row], row % LABELS);
    mlp_table_free(&table);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_numbers),
        cmocka_unit_test(other_encodings_than_utf8_are_refused),
        cmocka_unit_test(the_separator_is_not_confused_with_text_or_decimals),
        cmocka_unit_test(a_full_stop_that_may_group_thousands_is_not_guessed),
        cmocka_unit_test(rows_with_missing_values_are_dropped_before_labels_get_codes),
        cmocka_unit_test(a_bad_cell_is_named_with_its_line_and_column),
        cmocka_unit_test(a_ragged_row_is_never_taken_for_a_title),
        cmocka_unit_test(numbers_and_words_mix_only_as_a_few_common_labels),
        cmocka_unit_test(labels_that_look_alike_get_a_warning),
        cmocka_unit_test(inputs_that_number_the_rows_are_found),
        cmocka_unit_test(a_header_is_found_or_asked_about),
        cmocka_unit_test(columns_are_chosen_by_name_or_number),
        cmocka_unit_test(an_arff_file_that_cannot_be_read_is_named),
        cmocka_unit_test(tables_too_small_or_too_large_are_refused),
        cmocka_unit_test(a_pipe_is_refused_as_it_can_be_read_only_once),
        cmocka_unit_test(many_labels_keep_their_order_of_appearance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
