#include "bake/stream.h"

#include "base/error.h"
#include "base/parallel.h"
#include "read/reader.h"

bool mote_put(mote_baking *out, const void *data, size_t size)
{
    out->crc = mote_crc32(out->crc, data, size);
    return out->sink.write(out->sink.user, data, size, out->error);
}

bool mote_put_number(mote_baking *out, size_t number)
{
    return mote_put(out, &(uint32_t){(uint32_t)number}, 4);
}

typedef struct coded_block {
    mote_block_model model;
    uint8_t *bytes;
    size_t size;
} coded_block;

typedef struct coding {
    const mote_record *records;
    coded_block *blocks;
} coding;

static void code_block(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const coding *job = context;
    coded_block *block = &job->blocks[begin / MOTE_BLOCK_RECORDS];
    block->size = mote_block_encode(job->records + begin, end - begin, &block->model, block->bytes);
}

bool mote_put_records(mote_baking *out, const mote_record *records, size_t count)
{
    const mote_host *host = out->host;
    const size_t at_once = MOTE_CLAMP(host->jobs.workers, 1, mote_block_count(count));
    const size_t room = mote_block_room(MOTE_MIN(count, (size_t)MOTE_BLOCK_RECORDS));
    coded_block *blocks = mote_alloc(host, at_once, sizeof *blocks + room, out->error);
    bool done = blocks;
    for (size_t i = 0; done && i < at_once; i++)
        blocks[i].bytes = (uint8_t *)(blocks + at_once) + i * room;
    for (size_t first = 0; done && first < count; first += at_once * MOTE_BLOCK_RECORDS) {
        const size_t taken = MOTE_MIN(count - first, at_once * MOTE_BLOCK_RECORDS);
        mote_parallel_for(host, taken, MOTE_BLOCK_RECORDS, code_block, &(coding){records + first, blocks});
        for (size_t i = 0; done && i < mote_block_count(taken); i++)
            done = mote_put_number(out, blocks[i].size) && mote_put(out, blocks[i].bytes, blocks[i].size);
        done = done && mote_progress(host, "baking", (float)first / (float)count, out->error);
    }
    mote_free(host, blocks);
    return done;
}

bool mote_damaged(const mote_unbaking *in, const char *cause)
{
    return mote_fail(in->error, MOTE_ERROR_FORMAT, "the baked scene is damaged: %s", cause);
}

bool mote_part_fits(const mote_unbaking *in, const char *part, uint64_t size, uint64_t memory_limit)
{
    return !memory_limit || size <= memory_limit ||
           mote_fail(in->error, MOTE_ERROR_MEMORY, "its %s needs %llu MB of memory, and %llu MB is free",
                     part, (unsigned long long)(size / 1000000),
                     (unsigned long long)(memory_limit / 1000000));
}

bool mote_take(mote_unbaking *in, size_t size, mote_bytes *out)
{
    if (size > in->rest.size)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the baked scene ends early");
    *out = (mote_bytes){in->rest.data, size};
    in->rest = (mote_bytes){in->rest.data + size, in->rest.size - size};
    return true;
}

bool mote_take_counted(mote_unbaking *in, mote_bytes *out)
{
    return mote_take(in, 4, out) && mote_take(in, mote_load_u32(out->data), out);
}

typedef struct decoding {
    mote_bytes *blocks; /* one that is bad gets a size of 0 */
    mote_block_model *models;
    mote_record *records;
} decoding;

static void decode_block(void *context, size_t begin, size_t end, uint32_t worker)
{
    const decoding *job = context;
    mote_bytes *block = &job->blocks[begin / MOTE_BLOCK_RECORDS];
    if (!mote_block_decode(*block, &job->models[worker], job->records + begin, end - begin))
        block->size = 0;
}

const mote_record *mote_take_records(mote_unbaking *in, mote_arena *arena, size_t count)
{
    const size_t blocks = mote_block_count(count);
    decoding job;
    if (!(job.blocks = mote_arena_alloc(arena, blocks, sizeof *job.blocks, in->error)))
        return NULL;
    for (size_t i = 0; i < blocks; i++)
        if (!mote_take_counted(in, &job.blocks[i]) ||
            (job.blocks[i].size < MOTE_BLOCK_SMALLEST && !mote_damaged(in, "a block is too short")))
            return NULL;
    if (!(job.records = mote_arena_alloc(arena, count, sizeof *job.records, in->error)) ||
        !(job.models =
              mote_arena_alloc(arena, MOTE_MAX(in->host->jobs.workers, 1), sizeof *job.models, in->error)))
        return NULL;
    mote_parallel_for(in->host, count, MOTE_BLOCK_RECORDS, decode_block, &job);
    for (size_t i = 0; i < blocks; i++)
        if (!job.blocks[i].size && !mote_damaged(in, "a block does not decode"))
            return NULL;
    return job.records;
}
