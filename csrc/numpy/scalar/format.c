/* The scalar as text: str, repr and format specs, all from the exact value. */
#include "../api.h" /* Python.h must come before the C library's headers */

#include "../../text/text.h"
#include "scalar.h"

PyObject *scalar_str(PyObject *self)
{
    char text[TEXT_WIDTH + 1];
    int flags = begin_quiet();
    size_t length = format_pair(scalar_words(self), text);
    end_quiet(flags);
    return PyUnicode_FromStringAndSize(text, (Py_ssize_t)length);
}

/* Quoted, since a float literal would be rounded on its way back in. */
PyObject *scalar_repr(PyObject *self)
{
    PyObject *text = scalar_str(self);
    PyObject *repr = text ? PyUnicode_FromFormat("double32('%U')", text) : NULL;
    Py_XDECREF(text);
    return repr;
}

/* [[fill]align][sign][z][#][0][width][grouping][.precision[grouping]][type] */
struct spec {
    Py_UCS4 fill, align, sign, grouping, decimal_grouping, type;
    bool no_negative_zero, alternate;
    Py_ssize_t width, precision; /* -1 if absent */
};

struct spec_reader {
    PyObject *text;
    Py_ssize_t at;
};

static Py_UCS4 peek(const struct spec_reader *reader)
{
    bool at_end = reader->at >= PyUnicode_GET_LENGTH(reader->text);
    return at_end ? 0 : PyUnicode_READ_CHAR(reader->text, reader->at);
}

/* Takes the next character if it is among `choices`, and returns it or 0. */
static Py_UCS4 take(struct spec_reader *reader, const char *choices)
{
    Py_UCS4 next = peek(reader);
    if (next == 0 || next > 127 || !strchr(choices, (int)next))
        return 0;
    reader->at++;
    return next;
}

/* Like float's, this takes the digits of every script. */
static Py_ssize_t take_number(struct spec_reader *reader)
{
    Py_ssize_t number = -1;
    for (int digit; (digit = Py_UNICODE_TODECIMAL(peek(reader))) >= 0; reader->at++)
        number = Py_MAX(number, 0) * 10 + digit;
    return number;
}

/* Requires: float accepts the spec. */
static struct spec read_spec(PyObject *text)
{
    struct spec_reader reader = {text, 1};
    struct spec spec = {.align = take(&reader, "<>=^")};
    bool has_fill = spec.align;
    if (!has_fill) {
        reader.at = 0;
        spec.align = take(&reader, "<>=^");
    }
    spec.sign = take(&reader, "+- ");
    spec.no_negative_zero = take(&reader, "z");
    spec.alternate = take(&reader, "#");
    bool zeros = take(&reader, "0");
    spec.fill = has_fill ? PyUnicode_READ_CHAR(text, 0) : zeros ? '0' : ' ';
    spec.align = spec.align ? spec.align : zeros ? '=' : '>';
    spec.width = take_number(&reader);
    spec.grouping = take(&reader, ",_");
    spec.precision = take(&reader, ".") ? take_number(&reader) : -1;
    spec.decimal_grouping = take(&reader, ",_");
    spec.type = take(&reader, "eEfFgGn%");
    return spec;
}

/* Rounds the digits as the spec asks, and chooses how to show them. */
static struct notation choose_digits(d32 x, const struct spec *spec, struct decimal *decimal)
{
    if (!spec->type && spec->precision < 0) {
        shortest_digits(x, decimal);
        return general_notation(decimal, 16, 1);
    }
    Py_ssize_t precision = spec->precision < 0 ? 6 : spec->precision;
    exact_digits(x, decimal);
    switch (Py_TOLOWER(spec->type)) {
    case 'e':
        round_digits(decimal, precision + 1);
        return (struct notation){.scientific = true, .decimals = precision};
    case '%':
        decimal->point += decimal->count ? 2 : 0;
        /* fall through */
    case 'f':
        round_digits(decimal, decimal->point + precision);
        return (struct notation){.decimals = precision};
    default:
        precision = Py_MAX(precision, 1);
        round_digits(decimal, precision);
        struct notation notation = general_notation(decimal, precision - !spec->type, !spec->type);
        if (spec->alternate)
            notation.decimals = precision - (notation.scientific ? 1 : decimal->point);
        return notation;
    }
}

/* Puts the separator after every third decimal but the last. The text must have the room. */
static void group_decimals(char *digits, Py_ssize_t decimals, char separator)
{
    if (decimals <= 3)
        return;
    char *first = strchr(digits, '.') + 1;
    memmove(first + decimals + (decimals - 1) / 3, first + decimals, strlen(first + decimals) + 1);
    for (Py_ssize_t i = decimals - 1; i >= 3; i--) {
        first[i + i / 3] = first[i];
        if (i % 3 == 0)
            first[i + i / 3 - 1] = separator;
    }
}

/* Python groups the whole part and pads it with zeros: `width` counts all but the sign. */
static PyObject *grouped(const char *digits, const struct spec *spec, Py_ssize_t width)
{
    size_t whole_length = strspn(digits, "0123456789");
    const char *rest = digits + whole_length;
    Py_ssize_t whole_width =
        spec->fill == '0' && spec->align == '=' ? Py_MAX(width - (Py_ssize_t)strlen(rest), 1) : 1;
    PyObject *whole_text = PyUnicode_FromStringAndSize(digits, (Py_ssize_t)whole_length);
    PyObject *whole = whole_text ? PyLong_FromUnicodeObject(whole_text, 10) : NULL;
    PyObject *whole_spec = whole ? PyUnicode_FromFormat("0%zd%c", whole_width,
                                                        spec->grouping ? (int)spec->grouping : 'd')
                                 : NULL;
    PyObject *padded = whole_spec ? PyObject_Format(whole, whole_spec) : NULL;
    PyObject *text = padded ? PyUnicode_FromFormat("%U%s", padded, rest) : NULL;
    Py_XDECREF(whole_text), Py_XDECREF(whole), Py_XDECREF(whole_spec), Py_XDECREF(padded);
    return text;
}

static PyObject *aligned(const char *sign, const char *digits, const struct spec *spec)
{
    bool sign_first = spec->align == '=';
    Py_ssize_t width = spec->width - (sign_first ? (Py_ssize_t)strlen(sign) : 0);
    PyObject *number = grouped(digits, spec, width);
    PyObject *layout =
        number ? PyUnicode_FromFormat("%c%c%zd", (int)spec->fill,
                                      sign_first ? '>' : (int)spec->align, Py_MAX(width, 1))
               : NULL;
    PyObject *body = layout ? PyUnicode_FromFormat("%s%U", sign_first ? "" : sign, number) : NULL;
    PyObject *padded = body ? PyObject_Format(body, layout) : NULL;
    PyObject *text = padded ? PyUnicode_FromFormat("%s%U", sign_first ? sign : "", padded) : NULL;
    Py_XDECREF(number), Py_XDECREF(layout), Py_XDECREF(body), Py_XDECREF(padded);
    return text;
}

static PyObject *format_finite(d32 x, const struct spec *spec)
{
    struct decimal decimal;
    int flags = begin_quiet();
    struct notation notation = choose_digits(x, spec, &decimal);
    end_quiet(flags);
    notation.keep_point = spec->alternate;
    char *digits = PyMem_Malloc((size_t)(notation.decimals / 3) * 4 + TEXT_WIDTH);
    if (!digits)
        return PyErr_NoMemory();
    strcpy(write_decimal(digits, &decimal, notation), spec->type == '%' ? "%" : "");
    if (notation.scientific && Py_ISUPPER(spec->type))
        *strchr(digits, 'e') = 'E';
    if (spec->decimal_grouping)
        group_decimals(digits, notation.decimals, (char)spec->decimal_grouping);
    bool negative = d32_signbit(x) && (decimal.count || !spec->no_negative_zero);
    PyObject *text = aligned(negative            ? "-"
                             : spec->sign == '+' ? "+"
                             : spec->sign == ' ' ? " "
                                                 : "",
                             digits, spec);
    PyMem_Free(digits);
    return text;
}

PyObject *scalar_format(PyObject *self, PyObject *spec_text)
{
    /* A float checks the spec, and knows infinity, NaN and the locale. */
    d32 x = scalar_value(self);
    PyObject *nearest = PyFloat_FromDouble(d32_to_double(x));
    PyObject *text = nearest ? PyObject_CallMethod(nearest, "__format__", "(O)", spec_text) : NULL;
    Py_XDECREF(nearest);
    if (!text || !isfinite(x.hi))
        return text;
    struct spec spec = read_spec(spec_text);
    if (spec.type == 'n')
        return text;
    Py_DECREF(text);
    return format_finite(x, &spec);
}
