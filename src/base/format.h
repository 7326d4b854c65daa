/* The part of snprintf that messages need. The C library's would add 14 kB to the web build. */
#ifndef MOTE_BASE_FORMAT_H
#define MOTE_BASE_FORMAT_H

#include <stdarg.h>
#include <stddef.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define MOTE_PRINTF(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#else
#define MOTE_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#endif

/* Knows %s %.*s %c %d %u %zu %llu %g %%. Always terminates `out`; returns the length written. */
size_t mote_format(char *out, size_t size, const char *format, ...) MOTE_PRINTF(3);
size_t mote_format_list(char *out, size_t size, const char *format, va_list arguments);

#endif
