#include "text_readers.h"

#include "../../text/text.h"
#include "../casts/copy.h"

/* Finds the end of a word without reading on to the end of the text. */
static bool continues_number(int next, int previous)
{
    if (next == '+' || next == '-')
        return previous == 0 || previous == 'e' || previous == 'E';
    return next > 0 && strchr("0123456789.eEinfatyINFATY", next);
}

static const char *read_number(const char *word, size_t length, void *element, PyArray_Descr *descr)
{
    d32 x = d32_of(0);
    int flags = begin_quiet();
    const char *end = parse_pair(word, word + length, &x);
    end_quiet(flags);
    copy_elements(element, 0, (char *)&x, 0, 1, descr && PyDataType_ISBYTESWAPPED(descr));
    return end;
}

int element_from_string(char *text, void *element, char **end, PyArray_Descr *descr)
{
    char *word = text;
    while (Py_ISSPACE(*word))
        word++;
    size_t length = 0;
    while (continues_number(word[length], length ? word[length - 1] : 0))
        length++;
    const char *stop = read_number(word, length, element, descr);
    *end = stop == word ? text : (char *)stop;
    return 0;
}

int element_from_file(FILE *file, void *element, UNUSED char *ignored, PyArray_Descr *descr)
{
    int next = getc(file);
    while (next != EOF && Py_ISSPACE(next))
        next = getc(file);
    if (next == EOF)
        return EOF;
    char *word = NULL;
    size_t length = 0, room = 0;
    for (; continues_number(next, length ? word[length - 1] : 0); next = getc(file)) {
        char *larger = length < room ? word : PyMem_RawRealloc(word, room = 2 * room + TEXT_WIDTH);
        if (!larger) {
            length = 0;
            break;
        }
        word = larger;
        word[length++] = (char)next;
    }
    ungetc(next, file);
    bool whole = length > 0 && read_number(word, length, element, descr) == word + length;
    PyMem_RawFree(word);
    return whole;
}
