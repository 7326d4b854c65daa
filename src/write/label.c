#define _GNU_SOURCE
#include "write/label.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool png_is_whole(int descriptor, off_t size)
{
    char last_chunk[12];
    return pread(descriptor, last_chunk, sizeof last_chunk, size - (off_t)sizeof last_chunk) ==
               sizeof last_chunk &&
           memcmp(last_chunk + 4, "IEND", 4) == 0;
}

/* Our own files have only bytes and four-byte numbers. */
static bool ply_is_whole(const char *header, off_t size)
{
    const char *count = strstr(header, "element vertex "), *end = strstr(header, "end_header\n");
    if (!count || !end)
        return false;
    off_t row_size = 0;
    for (const char *at = count; (at = strstr(at + 1, "property ")) && at < end;)
        row_size += at[strlen("property ")] == 'u' ? 1 : 4;
    const off_t data_size = size - (end - header) - (off_t)strlen("end_header\n");
    return row_size && data_size / row_size == strtoll(count + strlen("element vertex "), NULL, 10);
}

static bool exr_is_whole(const char *head, size_t head_size, off_t size)
{
    static const char start[] = MOTE_LENGTH_KEY "\0string\0\x14\0\0";
    const char *found = memmem(head, head_size, start, sizeof start);
    return found && strtoll(found + sizeof start, NULL, 10) == size;
}

bool mote_frame_is_finished(const char *path, const char *label)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    char head[1024] = "";
    struct stat status;
    const bool finished =
        fstat(descriptor, &status) == 0 && pread(descriptor, head, sizeof head - 1, 0) > 0 &&
        memmem(head, sizeof head, label, strlen(label)) &&
        (strncmp(head, "ply", 3) == 0            ? ply_is_whole(head, status.st_size)
         : strncmp(head, MOTE_EXR_MAGIC, 4) == 0 ? exr_is_whole(head, sizeof head - 1, status.st_size)
                                                 : png_is_whole(descriptor, status.st_size));
    close(descriptor);
    return finished;
}
