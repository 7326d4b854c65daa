/* A shape's letters, found from its particles, so that text, a wordmark and a baked scene are all alike. A
 * letter is a connected piece, with whatever lies above or below it in the same line. */
#include "base/memory.h"
#include "pose/order_map.h"
#include <string.h>

enum { WIDTH = MOTE_ORDER_MAP_WIDTH, HEIGHT = MOTE_ORDER_MAP_HEIGHT };
enum { MOST_COLUMNS = 4096, MOST_ROWS = 1024, MOST_PIECES = 4096, EMPTY = 0, UNLABELLED = 0xffff };

typedef struct piece {
    uint32_t label, line, left, right;
} piece;

/* Cells a little wider than the particles are apart, inside an empty border. */
typedef struct grid {
    uint32_t columns, rows, stride;
    uint16_t *labels;
    uint32_t *pending; /* room for every cell */
    uint32_t line_of_row[MOST_ROWS];
    piece pieces[MOST_PIECES];
    uint32_t piece_count, letter_of_label[MOST_PIECES + 1];
} grid;

static uint16_t *cell_at(const grid *g, uint32_t column, uint32_t row)
{
    return g->labels + (size_t)(row + 1) * g->stride + column + 1;
}

static uint32_t cells_along(const mote_pose *pose, int axis, uint32_t most)
{
    const float cells = (pose->stats.max[axis] - pose->stats.min[axis]) / (1.15f * pose->stats.spacing);
    return cells > 1 ? (uint32_t)MOTE_MIN(cells, (float)most) : 1;
}

/* Lines are parted by empty rows. A thin one, of dots or accents, belongs with the line below. */
static void find_lines(grid *g)
{
    uint32_t heights[MOST_ROWS + 1] = {0}, tallest = 0, line = 0;
    for (uint32_t row = g->rows; row-- > 0;) {
        bool inked = false;
        for (uint32_t column = 0; column < g->columns; column++)
            inked |= *cell_at(g, column, row) != EMPTY;
        heights[row] = inked ? heights[row + 1] + 1 : 0;
        tallest = MOTE_MAX(tallest, heights[row]);
    }
    for (uint32_t row = 0, run = 0; row < g->rows; row++) {
        line += !heights[row] && 3 * run > tallest;
        run = heights[row] ? run + 1 : 0;
        g->line_of_row[row] = line;
    }
}

static void fill_piece(grid *g, uint32_t column, uint32_t row)
{
    if (g->piece_count < MOST_PIECES) {
        g->piece_count++;
        g->pieces[g->piece_count - 1] = (piece){g->piece_count, g->line_of_row[row], column, column};
    }
    piece *p = &g->pieces[g->piece_count - 1];
    size_t count = 1;
    g->pending[0] = (uint32_t)(cell_at(g, column, row) - g->labels);
    g->labels[g->pending[0]] = (uint16_t)p->label;
    while (count) {
        const uint32_t at = g->pending[--count];
        p->left = MOTE_MIN(p->left, at % g->stride - 1);
        p->right = MOTE_MAX(p->right, at % g->stride - 1);
        for (uint32_t k = 0; k < 9; k++) {
            const uint32_t next = at - g->stride - 1 + k / 3 * g->stride + k % 3;
            if (g->labels[next] == UNLABELLED) {
                g->labels[next] = (uint16_t)p->label;
                g->pending[count++] = next;
            }
        }
    }
}

static bool is_read_before(piece a, piece b)
{
    return a.line != b.line ? a.line < b.line : a.left + a.right < b.left + b.right;
}

/* Kerning tucks one letter a little under another; a dot is wholly over its stem. */
static bool is_same_letter(piece a, piece b)
{
    const int overlap = (int)MOTE_MIN(a.right, b.right) - (int)MOTE_MAX(a.left, b.left) + 1;
    return a.line == b.line && 10 * overlap > 7 * (int)(MOTE_MIN(a.right - a.left, b.right - b.left) + 1);
}

static uint32_t number_letters(grid *g)
{
    for (uint32_t i = 1; i < g->piece_count; i++) {
        const piece moved = g->pieces[i];
        uint32_t at = i;
        for (; at && is_read_before(moved, g->pieces[at - 1]); at--)
            g->pieces[at] = g->pieces[at - 1];
        g->pieces[at] = moved;
    }
    uint32_t count = 0;
    piece letter = {0};
    for (const piece *p = g->pieces; p < g->pieces + g->piece_count; p++) {
        const bool joins = count && is_same_letter(letter, *p);
        letter = joins ? (piece){0, p->line, MOTE_MIN(letter.left, p->left), MOTE_MAX(letter.right, p->right)}
                       : *p;
        count += !joins;
        g->letter_of_label[p->label] = count - 1;
    }
    return count;
}

/* Empty texels take the turn of the nearest letter, so that its edge is not blended with nothing. */
static void spread_turns(mote_order_map *map, bool known[HEIGHT * WIDTH], uint32_t *queue)
{
    uint8_t *turns = (uint8_t *)map->turns;
    size_t end = 0;
    for (uint32_t at = 0; at < HEIGHT * WIDTH; at++)
        if (known[at])
            queue[end++] = at;
    for (size_t next = 0; next < end; next++) {
        const uint32_t at = queue[next];
        const uint32_t around[] = {at % WIDTH ? at - 1 : at, (at + 1) % WIDTH ? at + 1 : at, at - WIDTH,
                                   at + WIDTH};
        for (int k = 0; k < 4; k++)
            if (around[k] < HEIGHT * WIDTH && !known[around[k]]) {
                known[around[k]] = true;
                turns[around[k]] = turns[at];
                queue[end++] = around[k];
            }
    }
}

/* Of particle i, on a grid of this size whose top row is first. */
static void locate(const mote_pose *pose, size_t i, uint32_t columns, uint32_t rows, uint32_t *column,
                   uint32_t *row)
{
    const uint32_t xy = pose->places[2 * i];
    *column = (xy & 65535) * columns >> 16;
    *row = (65535 - (xy >> 16)) * rows >> 16;
}

static void map_letters(const mote_pose *pose, grid *g, bool *known, mote_order_map *map)
{
    uint32_t column, row;
    for (size_t i = 0; i < pose->count; i++) {
        locate(pose, i, g->columns, g->rows, &column, &row);
        *cell_at(g, column, row) = UNLABELLED;
    }
    find_lines(g);
    for (row = 0; row < g->rows; row++)
        for (column = 0; column < g->columns; column++)
            if (*cell_at(g, column, row) == UNLABELLED)
                fill_piece(g, column, row);
    map->letter_count = number_letters(g);
    for (size_t i = 0; i < pose->count; i++) {
        locate(pose, i, g->columns, g->rows, &column, &row);
        const uint32_t letter = g->letter_of_label[*cell_at(g, column, row)];
        locate(pose, i, WIDTH, HEIGHT, &column, &row);
        map->turns[row][column] = (uint8_t)(letter * 255 / MOTE_MAX(map->letter_count - 1, 1));
        known[row * WIDTH + column] = true;
    }
    spread_turns(map, known, g->pending);
    mote_order_map_finish(map);
}

bool mote_find_letters(const mote_host *host, mote_pose *pose, mote_error *error)
{
    if (pose->letters)
        return true;
    mote_arena arena = {.host = host};
    const uint32_t columns = cells_along(pose, 0, MOST_COLUMNS), rows = cells_along(pose, 1, MOST_ROWS);
    const size_t cells = (size_t)(columns + 2) * (rows + 2);
    grid *g = mote_arena_zero(&arena, 1, sizeof *g, error);
    bool *known = g ? mote_arena_zero(&arena, HEIGHT * WIDTH, sizeof *known, error) : NULL;
    if (known && (g->labels = mote_arena_zero(&arena, cells, sizeof *g->labels, error)) &&
        (g->pending = mote_arena_alloc(&arena, MOTE_MAX(cells, HEIGHT * WIDTH), sizeof *g->pending, error)) &&
        (pose->letters = mote_alloc_zero(host, 1, sizeof *pose->letters, error))) {
        g->columns = columns;
        g->rows = rows;
        g->stride = columns + 2;
        map_letters(pose, g, known, pose->letters);
    }
    mote_arena_free(&arena);
    return pose->letters;
}
