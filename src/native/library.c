#include "native/library.h"

#include "base/error.h"
#include <dlfcn.h>
#include <string.h>

bool mote_open_library(const char *file, const char *package, const char *names, void *table,
                       mote_error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    for (char *slot = table; library && *names; slot += sizeof(void *)) {
        char name[80];
        names += mote_format(name, sizeof name, "%.*s", (int)strcspn(names, " "), names) + 1;
        const void *function = dlsym(library, name);
        memcpy(slot, &function, sizeof function);
        library = function ? library : NULL;
    }
    return library ||
           mote_fail(error, MOTE_ERROR_UNSUPPORTED, "this needs the package %s (%s)", package, dlerror());
}
