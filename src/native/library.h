/* Shared libraries that are opened only when they are needed. */
#ifndef MOTE_NATIVE_LIBRARY_H
#define MOTE_NATIVE_LIBRARY_H

#include <motefx/host.h>

/* Opens a shared library, and fills the function pointers in `table` from `names`, which are separated
 * by spaces. Names may also be those of the libraries that it depends on. */
bool mote_open_library(const char *file, const char *package, const char *names, void *table,
                       mote_error *error);

/* For a list macro that applies its argument to each function's name. */
#define MOTE_FUNCTION_POINTER(name) __typeof__(name) *(name);
#define MOTE_FUNCTION_NAME(name) #name " "

#endif
