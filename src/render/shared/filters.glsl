/* From the maps' cells to their texels, in three passes: gather, across and down. */

/* Both from the host: a cell's nearness, and a texel as the pass before left it. */
float map_cell(int x, int y);
vec4 map_texel(int x, int y);

/* Casters leave a hole here and there, so a surface need not have all four cells. */
float third_nearest(vec4 cells)
{
    vec2 far = min(cells.xz, cells.yw), near = max(cells.xz, cells.yw);
    return min(max(far.x, far.y), min(near.x, near.y));
}

/* A texel of the view's map, until the last pass: the nearness of the nearest surface that fills two by two
 * cells; the distance of the furthest cell, which is endless if it is empty; the distance that two cells reach
 * or pass; and the first again, unfiltered. */
vec4 gathered_view(int x, int y)
{
    float surface = 0.0, furthest = 0.0, first = 0.0, second = 0.0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            int left = 2 * x + i, top = 2 * y + j;
            float own = map_cell(left, top);
            surface = max(surface, third_nearest(vec4(own, map_cell(left + 1, top), map_cell(left, top + 1), map_cell(left + 1, top + 1))));
            furthest = max(furthest, NEAREST_DEPTH - own);
            float distance = own > 0.0 ? NEAREST_DEPTH - own : 0.0;
            second = max(second, min(first, distance));
            first = max(first, distance);
        }
    return vec4(surface, furthest, second, surface);
}

vec4 widened_view(int x, int y, int dx, int dy)
{
    vec4 before = map_texel(x - dx, y - dy), own = map_texel(x, y), after = map_texel(x + dx, y + dy);
    return vec4(max(max(before.xyz, own.xyz), after.xyz), own.w);
}

/* Where to cut the slices: the distance at which the front one ends, and the nearness at which the back one
 * starts. Then the nearness behind which all is hidden, and that behind which the inside of a shell is.
 * The nearest surface is always in the middle slice, and never with what it hides, whichever texel is read. */
vec4 sliced_view(vec4 around, float cell)
{
    /* The steeper the surface, the deeper its slice has to be. */
    float back = max(around.w - 1.5 * (around.x - around.w) - 1.3 * cell, around.x - 11.0 * cell);
    return around.x > 0.0 ? vec4(NEAREST_DEPTH - around.x - cell, back, NEAREST_DEPTH - around.yz) : vec4(0.0);
}

/* Four moments of depth, from -1 at the light to 1 where nothing is; each less one. */
vec4 gathered_light_moments(int x, int y)
{
    vec4 sum = vec4(0.0);
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            float z = 1.0 - map_cell(2 * x + i, 2 * y + j) * (2.0 / NEAREST_DEPTH), z2 = z * z;
            sum += vec4(z, z2, z2 * z, z2 * z2) - 1.0;
        }
    return sum * 0.25;
}

vec4 blurred_light(int x, int y, int dx, int dy)
{
    vec4 sum = map_texel(x, y) * (4.0 / 16.0);
    for (int i = 1; i < 4; i++)
        sum += (map_texel(x - i * dx, y - i * dy) + map_texel(x + i * dx, y + i * dy)) * (float(4 - i) / 16.0);
    return sum;
}

/* The share of the cells that are covered. */
vec4 gathered_floor(int x, int y)
{
    float upper = min(map_cell(2 * x, 2 * y), 1.0) + min(map_cell(2 * x + 1, 2 * y), 1.0);
    float lower = min(map_cell(2 * x, 2 * y + 1), 1.0) + min(map_cell(2 * x + 1, 2 * y + 1), 1.0);
    return vec4(0.25 * (upper + lower), 0.0, 0.0, 0.0);
}

vec4 blurred_floor(int x, int y, int dx, int dy)
{
    float sum = map_texel(x, y).x * (7.0 / 49.0);
    for (int i = 1; i < 7; i++)
        sum += (map_texel(x - i * dx, y - i * dy).x + map_texel(x + i * dx, y + i * dy).x) * (float(7 - i) / 49.0);
    return vec4(sum, 0.0, 0.0, 0.0);
}

vec4 gathered_texel(int map, int x, int y)
{
    return map == VIEW_MAP ? gathered_view(x, y) : map == LIGHT_MAP ? gathered_light_moments(x, y) : gathered_floor(x, y);
}

vec4 filtered_across(int map, int x, int y)
{
    return map == VIEW_MAP ? widened_view(x, y, 1, 0) : map == LIGHT_MAP ? blurred_light(x, y, 1, 0) : blurred_floor(x, y, 1, 0);
}

vec4 filtered_down(int map, int x, int y, float view_cell)
{
    return map == VIEW_MAP    ? sliced_view(widened_view(x, y, 0, 1), view_cell)
           : map == LIGHT_MAP ? blurred_light(x, y, 0, 1)
                              : blurred_floor(x, y, 0, 1);
}
