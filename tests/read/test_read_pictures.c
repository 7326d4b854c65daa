/* Pictures, SVG and text as shapes. */
#define _GNU_SOURCE
#include "fixtures.h"

#include <jpeglib.h>

enum { SIZE = 64 };

#define RING_AREA (M_PI * (24 * 24 - 12 * 12))

/* An anti-aliased ring. Colours are 0xAABBGGRR. */
static const char *put_ring(uint32_t ink, uint32_t background)
{
    uint8_t pixels[SIZE][SIZE][4];
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            const double cover = MOTE_CLAMP(6.5 - fabs(hypot(x - 31.5, y - 31.5) - 18), 0, 1);
            for (int k = 0; k < 4; k++) {
                const double share = k < 3 && !background && cover > 0 ? 1 : cover;
                pixels[y][x][k] =
                    (uint8_t)lround((ink >> 8 * k & 255) * share + (background >> 8 * k & 255) * (1 - share));
            }
        }
    return put_png("ring.png", SIZE, SIZE, pixels);
}

static void a_picture_is_its_opaque_part_in_its_colours(void **state)
{
    (void)state;
    load(put_ring(0xff2060e0, 0));
    assert_near(fixture.measures.area, RING_AREA, 10);
    assert_color(0xe0, 0x60, 0x20);
    load(put_ring(0x402060e0, 0));
    assert_near(fixture.measures.area, RING_AREA, 20);
    load(put_quarters("a.png"));
    assert_near(fixture.measures.area, 3, 0.01);
    assert_color(85, 85, 85);
    assert_refused(put_ring(0, 0), MOTE_ERROR_FORMAT, "all transparent");
}

static void a_logo_on_white_loses_its_paper(void **state)
{
    (void)state;
    load(put_ring(0xff802010, 0xfff8fcff));
    assert_near(fixture.measures.area, RING_AREA, 15);
    assert_color(0x10, 0x20, 0x80);
    load(put_ring(0xff00e0ff, 0xffffffff));
    assert_near(fixture.measures.area, RING_AREA, 15);
    assert_int_equal(load(put_ring(0xff000000, 0xffffffff))->part_count, 0);
    assert_near(fixture.measures.area, RING_AREA, 15);
    load(put_ring(0xffffffff, 0xffffffff));
    assert_near(fixture.measures.area, SIZE * SIZE, 2);
}

static void any_plain_background_goes_unless_asked_to_stay(void **state)
{
    (void)state;
    static const uint32_t backgrounds[] = {0xff000000, 0xff800000, 0xffd0dce4};
    for (size_t i = 0; i < MOTE_COUNT_OF(backgrounds); i++) {
        fixture.desc.cleanup = MOTE_CLEANUP_AUTO;
        load(put_ring(0xff2060e0, backgrounds[i]));
        assert_near(fixture.measures.area, RING_AREA, 15);
        assert_color(0xe0, 0x60, 0x20);
        assert_warned("plain background");
        fixture.desc.cleanup = MOTE_CLEANUP_WHITE;
        load("ring.png");
        assert_near(fixture.measures.area, SIZE * SIZE, 2);
    }
    fixture.desc.cleanup = MOTE_CLEANUP_NONE;
    load(put_ring(0xff2060e0, 0xffffffff));
    assert_near(fixture.measures.area, SIZE * SIZE, 2);
}

typedef struct patch {
    int left, top, right, bottom;
    uint32_t color;
} patch;

/* Each is painted over those before. The list ends with an empty one. */
static double painted_area(const patch *patches)
{
    uint32_t pixels[SIZE][SIZE] = {{0}};
    for (; patches->right; patches++)
        for (int y = patches->top; y < patches->bottom; y++)
            for (int x = patches->left; x < patches->right; x++)
                pixels[y][x] = patches->color;
    load(put_png("a.png", SIZE, SIZE, pixels));
    return round(fixture.measures.area / 8) * 8;
}

static void only_background_is_removed(void **state)
{
    (void)state;
    const uint32_t white = 0xffffffff, red = 0xff0000ff;
    const patch paper = {0, 0, SIZE, SIZE, white};
    /* A sign with a white bar, and a shoe with a pale sole. */
    assert_true(painted_area((patch[]){paper, {8, 8, 56, 56, red}, {16, 28, 48, 36, white}, {0}}) == 48 * 48);
    assert_true(painted_area((patch[]){paper, {8, 20, 56, 40, red}, {8, 40, 56, 50, 0xfff0f0f0}, {0}}) ==
                48 * 30);
    /* Bold letters keep their holes. */
    assert_true(painted_area((patch[]){paper,
                                       {2, 8, 18, 24, red},
                                       {8, 14, 12, 18, white},
                                       {22, 8, 38, 24, red},
                                       {28, 14, 32, 18, white},
                                       {42, 8, 58, 24, red},
                                       {48, 14, 52, 18, white},
                                       {0}}) == 3 * (256 - 16));
    /* Sky over land is a photograph. */
    assert_true(painted_area((patch[]){
                    {0, 0, SIZE, SIZE, 0xffe0a060}, {0, 50, SIZE, SIZE, 0xff208040}, {0}}) == SIZE * SIZE);
}

static void lone_ink_that_would_vanish_takes_another_tone(void **state)
{
    (void)state;
    const uint32_t black = 0xff000000, red = 0xff0000ff;
    const patch beside[] = {{4, 4, 24, 24, red}, {34, 4, 54, 24, black}, {0}};
    fixture.desc.background = MOTE_TONE_DARK;
    painted_area(beside);
    assert_color(245, 117, 117);
    assert_warned("black ink");
    painted_area((patch[]){{4, 4, 44, 44, black}, {10, 10, 38, 38, red}, {0}});
    assert_near(mean_channel(1), 0, 1);
    fixture.desc.background = MOTE_TONE_LIGHT;
    painted_area(beside);
    assert_color(127, 0, 0);
    painted_area((patch[]){beside[0], {34, 4, 54, 24, 0xffffffff}, {0}});
    assert_color(147, 20, 20);
}

static void depth_makes_a_closed_solid_facing_outwards(void **state)
{
    (void)state;
    fixture.desc.depth = 0.25f;
    const mote_mesh *mesh = load(put_ring(0xff2060e0, 0));
    assert_near(fixture.measures.max[2] - fixture.measures.min[2], 12, 0.01);
    assert_near(fixture.measures.area, 2 * RING_AREA + 2 * M_PI * 36 * 12, 40);
    double volume = 0;
    for (const float *p = mesh->positions; p < mesh->positions + 9 * mesh->triangle_count; p += 9)
        for (int k = 0; k < 3; k++)
            volume += (double)p[k] *
                      ((double)p[3 + (k + 1) % 3] * p[6 + (k + 2) % 3] -
                       (double)p[3 + (k + 2) % 3] * p[6 + (k + 1) % 3]) /
                      6;
    assert_near(volume, 12 * RING_AREA, 120);
}

/* 32 by 16, blue but for a red square at the top left. */
static const char *put_jpeg(uint8_t orientation)
{
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    FILE *out = fopen("a.jpg", "wb");
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, out);
    jpeg.image_width = 32;
    jpeg.image_height = 16;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    const uint8_t exif[32] = {'E', 'x', 'i', 'f',  0, 0, 'I', 'I', 42, 0, 8, 0,          0,
                              0,   1,   0,   0x12, 1, 3, 0,   1,   0,  0, 0, orientation};
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < 16; y++) {
        uint8_t row[32][3] = {0};
        for (int x = 0; x < 32; x++)
            row[x][x < 8 && y < 8 ? 0 : 2] = 255;
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row[0]}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    fclose(out);
    return "a.jpg";
}

static void a_photograph_is_turned_as_its_camera_was(void **state)
{
    (void)state;
    static const char *const red_corner[] = {
        "",         "top left",  "top right",    "bottom right", "bottom left",
        "top left", "top right", "bottom right", "bottom left"};
    for (uint8_t code = 1; code <= 8; code++) {
        mote_image image;
        assert_ok(mote_load_image(&fixture.shape.arena, put_jpeg(code), &image, &fixture.error),
                  fixture.error);
        assert_int_equal(image.width, code > 4 ? 16 : 32);
        const size_t x = strstr(red_corner[code], "left") ? 0 : image.width - 1,
                     y = *red_corner[code] == 't' ? 0 : image.height - 1;
        assert_in_range(image.pixels[4 * (y * image.width + x)], 200, 255);
    }
    struct stat status;
    assert_int_equal(stat("a.jpg", &status) || truncate("a.jpg", status.st_size - 20), 0);
    assert_refused("a.jpg", MOTE_ERROR_TRUNCATED, "cut off");
    assert_refused(put("a.png", "not a picture"), MOTE_ERROR_FORMAT, "is not a PNG");
}

#define SVG(attributes, body)                                                                                \
    "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' " attributes         \
    ">" body "</svg>"

static double aspect(void)
{
    const mote_mesh_measures *m = &fixture.measures;
    return (m->max[0] - m->min[0]) / (m->max[1] - m->min[1]);
}

static void svg_is_drawn_at_full_size_and_reads_no_other_file(void **state)
{
    (void)state;
#define BAR "<rect x='10' y='10' width='8' height='4' fill='#08f'/>"
    static const char *const drawings[] = {
        SVG("width='210mm' height='297mm' viewBox='0 0 210 297'", BAR), SVG("viewBox='5 5 20 20'", BAR),
        SVG("", BAR), SVG("width='40' height='40'", "<rect width='40' height='40' fill='white'/>" BAR),
        SVG("width='40' height='40'", "<image xlink:href='a.png' width='40' height='40'/>" BAR)};
    put_quarters("a.png");
    for (size_t i = 0; i < MOTE_COUNT_OF(drawings); i++) {
        load(put("a.svg", drawings[i]));
        assert_near(aspect(), 2, 0.02);
        assert_true(fixture.measures.area > 5e4);
        assert_color(0, 0x88, 0xff);
    }
    assert_refused(put("a.svg", SVG("", "")), MOTE_ERROR_FORMAT, "nothing to draw");
    assert_refused(put("a.svg", "<svg><rect"), MOTE_ERROR_FORMAT, "cannot be drawn");
}

static void svg_as_programs_export_it_keeps_its_colours_strokes_and_letters(void **state)
{
    (void)state;
    load(put("a.svg",
             SVG("viewBox='0 0 20 20'", "<style>:root{--a:#08f;--b:var(--a)}@media "
                                        "(prefers-color-scheme:dark){:root{--a:red}}.c{fill:var(--b)}</style>"
                                        "<rect class='c' width='8' height='4'/><rect y='9' width='8' "
                                        "height='4' fill='var(--none, rgb(0,136,255))'/>")));
    assert_color(0, 0x88, 0xff);
    load(
        put("a.svg", SVG("viewBox='0 0 600 300'", "<rect width='100' height='300'/><circle cx='450' cy='150' "
                                                  "r='149' fill='none' stroke='red' stroke-width='0.05'/>")));
    assert_near(aspect(), 2, 0.02);
    load(put("a.svg",
             SVG("viewBox='0 0 24 24'", "<text y='20' font-size='20' font-family='DejaVu Sans'>H</text>")));
    assert_near(aspect(), 0.76, 0.02);
    load(put("a.svg", SVG("width='2000' height='2000'",
                          "<text x='900' y='900' font-size='6' font-family='DejaVu Sans'>H</text>")));
    assert_near(aspect(), 0.76, 0.02);
    load(put("a.svg", SVG("", "<foreignObject width='5' height='5'/>" BAR)));
    assert_warned("foreignObject");
}

static void long_text_wraps(void **state)
{
    (void)state;
    const char *text =
        "text:Some words that go on for so long that a single line of them would be too thin to read";
    load(text);
    assert_between(aspect(), 1.5, 4);
    fixture.desc.cleanup = MOTE_CLEANUP_WHITE;
    load(text);
    assert_true(aspect() > 30);
}

static void text_has_lines_and_no_colour(void **state)
{
    (void)state;
    const mote_mesh *mesh = load("text:<b>HH & HH");
    assert_true(!mesh->part_count && !mesh->colors);
    const double one_line = aspect();
    assert_between(one_line, 6, 14);
    load("text:<b>HH & HH\\n<b>HH & HH");
    assert_between(aspect() / one_line, 0.3, 0.5);
    assert_refused("text: ", MOTE_ERROR_FORMAT, "nothing to draw");
    assert_refused("text:a\xff", MOTE_ERROR_ARGUMENT, "UTF-8");
    assert_refused("text:a\U0010FFF0", MOTE_ERROR_UNSUPPORTED, "U+10FFF0; install");
    fixture.desc.font = "Monospace Bold";
    load("text:iiiiiiii");
    assert_between(aspect(), 5, 9);
    fixture.desc.font = "No Such Face";
    assert_refused("text:a", MOTE_ERROR_ARGUMENT, "\"No Such Face\" is not installed");
}

static void other_scripts_are_drawn_or_name_their_font(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"text:你好", "fonts-noto-cjk"},
                                           {"text:مرحبا", "fonts-noto-core"},
                                           {"text:🦊", "fonts-noto-color-emoji"}};
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++)
        if (try_load(cases[i][0]))
            assert_int_equal(fixture.shape.mesh.part_count, i == 2);
        else
            assert_refused(cases[i][0], MOTE_ERROR_UNSUPPORTED, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_picture_is_its_opaque_part_in_its_colours),
        FOLDER_TEST(a_logo_on_white_loses_its_paper),
        FOLDER_TEST(any_plain_background_goes_unless_asked_to_stay),
        FOLDER_TEST(only_background_is_removed),
        FOLDER_TEST(lone_ink_that_would_vanish_takes_another_tone),
        FOLDER_TEST(svg_as_programs_export_it_keeps_its_colours_strokes_and_letters),
        FOLDER_TEST(long_text_wraps),
        FOLDER_TEST(depth_makes_a_closed_solid_facing_outwards),
        FOLDER_TEST(a_photograph_is_turned_as_its_camera_was),
        FOLDER_TEST(svg_is_drawn_at_full_size_and_reads_no_other_file),
        FOLDER_TEST(text_has_lines_and_no_colour),
        FOLDER_TEST(other_scripts_are_drawn_or_name_their_font),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
