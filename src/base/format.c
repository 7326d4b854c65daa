#include "base/format.h"

#include <stdint.h>

typedef struct writer {
    char *at, *end;
} writer;

static void put(writer *out, char c)
{
    if (out->at < out->end)
        *out->at++ = c;
}

static void put_text(writer *out, const char *text, size_t most)
{
    for (size_t i = 0; i < most && text[i]; i++)
        put(out, text[i]);
}

static void put_unsigned(writer *out, unsigned long long value)
{
    if (value >= 10)
        put_unsigned(out, value / 10);
    put(out, (char)('0' + value % 10));
}

static void put_signed(writer *out, long long value)
{
    if (value < 0)
        put(out, '-');
    put_unsigned(out, (unsigned long long)(value < 0 ? -value : value));
}

/* Up to six decimals, with an exponent only where plain digits would be unreadable. */
static void put_real(writer *out, double value)
{
    if (value < 0) {
        put(out, '-');
        value = -value;
    }
    if (!(value <= 1.7e308)) {
        put_text(out, value > 0 ? "infinity" : "NaN", SIZE_MAX);
        return;
    }
    int exponent = 0;
    if (value >= 1e12)
        for (; value >= 10; exponent++)
            value /= 10;
    else if (value > 0 && value < 1e-4)
        for (; value < 1; exponent--)
            value *= 10;
    const unsigned long long millionths = (unsigned long long)(value * 1e6 + 0.5);
    put_unsigned(out, millionths / 1000000);
    uint32_t rest = (uint32_t)(millionths % 1000000);
    if (rest)
        put(out, '.');
    for (uint32_t place = 100000; rest; rest %= place, place /= 10)
        put(out, (char)('0' + rest / place));
    if (exponent) {
        put(out, 'e');
        put_signed(out, exponent);
    }
}

size_t mote_format_list(char *out, size_t size, const char *format, va_list arguments)
{
    writer text = {out, out + size - 1};
    for (const char *f = format; *f; f++) {
        if (*f != '%') {
            put(&text, *f);
            continue;
        }
        switch (*++f) {
        case 's': put_text(&text, va_arg(arguments, const char *), SIZE_MAX); break;
        case '.': {
            const size_t most = (size_t)va_arg(arguments, int);
            put_text(&text, va_arg(arguments, const char *), most);
            f += 2;
            break;
        }
        case 'c': put(&text, (char)va_arg(arguments, int)); break;
        case 'd': put_signed(&text, va_arg(arguments, int)); break;
        case 'u': put_unsigned(&text, va_arg(arguments, unsigned)); break;
        case 'z':
            put_unsigned(&text, va_arg(arguments, size_t));
            f += 1;
            break;
        case 'l':
            put_unsigned(&text, va_arg(arguments, unsigned long long));
            f += 2;
            break;
        case 'g': put_real(&text, va_arg(arguments, double)); break;
        default: put(&text, *f); break;
        }
    }
    *text.at = 0;
    return (size_t)(text.at - out);
}

size_t mote_format(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t length = mote_format_list(out, size, format, arguments);
    va_end(arguments);
    return length;
}
