/* The canvas, on cairo. */
#include "figure/figure.h"

#include "base/base.h"
#include "figure/kernels/words.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <cairo.h>
#include <glib.h>
#include <math.h>
#include <string.h>

struct tec_canvas {
    cairo_t *cairo;
    tec_box bounds;
    cairo_surface_t *staging; /* The last image drawn, kept because the next is likely of the same size. */
    GString *file;            /* What a page has written; nullptr for a canvas of pixels. */
};

static uint32_t *row_of(cairo_surface_t *surface, int y) {
    return (uint32_t *)(cairo_image_surface_get_data(surface) +
                        (ptrdiff_t)y * cairo_image_surface_get_stride(surface));
}

static bool has_pixels(cairo_surface_t *surface) {
    return cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE;
}

static bool has_size(cairo_surface_t *surface, int width, int height) {
    return cairo_image_surface_get_width(surface) == width &&
           cairo_image_surface_get_height(surface) == height;
}

static tec_status translate(cairo_status_t status, tec_error *err) {
    if (status == CAIRO_STATUS_SUCCESS)
        return TEC_OK;
    return tec_fail(err, status == CAIRO_STATUS_NO_MEMORY ? TEC_ENOMEM : TEC_EINVAL, "cannot draw: %s",
                    cairo_status_to_string(status));
}

static tec_status canvas_status(const tec_canvas *canvas, tec_error *err) {
    return translate(cairo_status(canvas->cairo), err);
}

static void destroy(tec_canvas *canvas) {
    cairo_destroy(canvas->cairo);
    cairo_surface_destroy(canvas->staging);
    if (canvas->file)
        g_string_free(canvas->file, TRUE);
    g_free(canvas);
}

/* Fixed options make text look the same whatever the desktop prefers. On a page it is not hinted, so that it
 * has the same width in every format. */
static void set_font_options(cairo_t *cairo, bool hinted) {
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, hinted ? CAIRO_HINT_STYLE_SLIGHT : CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options,
                                        hinted ? CAIRO_HINT_METRICS_DEFAULT : CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
}

/* Takes over `surface` and `file`. */
static tec_status create_on(tec_canvas **created, cairo_surface_t *surface, GString *file, tec_box bounds,
                            tec_error *err) {
    tec_canvas *canvas = g_new(tec_canvas, 1);
    *canvas = (tec_canvas){.cairo = cairo_create(surface), .bounds = bounds, .file = file};
    cairo_surface_destroy(surface);
    cairo_translate(canvas->cairo, 0.5, 0.5); /* In cairo an integer is a pixel's corner. */
    cairo_set_line_cap(canvas->cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(canvas->cairo, CAIRO_LINE_JOIN_ROUND);
    set_font_options(canvas->cairo, !file);
    if (file) {
        cairo_set_source_rgb(canvas->cairo, 1, 1, 1);
        cairo_paint(canvas->cairo);
    }
    const tec_status status = canvas_status(canvas, err);
    if (status == TEC_OK)
        *created = canvas;
    else
        destroy(canvas);
    return status;
}

static tec_status create(tec_canvas **created, int width, int height, tec_error *err) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    return create_on(created, surface, nullptr, (tec_box){0, 0, width, height}, err);
}

static tec_box bounds(const tec_canvas *canvas) {
    return canvas->bounds;
}

/* ---- Pages ---- */

static cairo_status_t append(void *file, const unsigned char *bytes, unsigned int size) {
    g_string_append_len(file, (const char *)bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *page_surface(tec_page_format format, GString *file, int width, int height) {
    cairo_surface_t *surface;
    if (format == TEC_PAGE_SVG) {
        surface = cairo_svg_surface_create_for_stream(append, file, width, height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    } else if (format == TEC_PAGE_PDF) {
        surface = cairo_pdf_surface_create_for_stream(append, file, width, height);
        /* The time of writing would make the same figure differ from run to run. */
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "1970-01-01T00:00:00Z");
    } else {
        const double zoom = TEC_PAGE_DPI / 72.0;
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(zoom * width),
                                             (int)lround(zoom * height));
        cairo_surface_set_device_scale(surface, zoom, zoom);
    }
    return surface;
}

static tec_status create_page(tec_canvas **created, tec_page_format format, int width, int height,
                              tec_error *err) {
    GString *file = g_string_new(nullptr);
    return create_on(created, page_surface(format, file, width, height), file, (tec_box){0, 0, width, height},
                     err);
}

static tec_status finish(tec_canvas *canvas, const char **bytes, size_t *size, tec_error *err) {
    if (!canvas->file)
        return tec_fail(err, TEC_EINVAL, "only a page can be finished; a canvas of pixels gives its pixels");
    if (canvas_status(canvas, err))
        return err->status;
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_status_t status = CAIRO_STATUS_SUCCESS;
    if (has_pixels(surface))
        status = cairo_surface_write_to_png_stream(surface, append, canvas->file);
    cairo_surface_finish(surface);
    *bytes = canvas->file->str;
    *size = canvas->file->len;
    return translate(status ? status : cairo_surface_status(surface), err);
}

/* ---- Shapes ---- */

static void use_color(cairo_t *cairo, tec_color color) {
    cairo_set_source_rgba(cairo, color.red, color.green, color.blue, color.alpha);
}

static void finish_shape(cairo_t *cairo, const tec_pen *pen) {
    if (pen->fill.alpha > 0) {
        use_color(cairo, pen->fill);
        cairo_fill_preserve(cairo);
    }
    if (pen->stroke.alpha > 0) {
        use_color(cairo, pen->stroke);
        cairo_set_line_width(cairo, pen->width);
        cairo_set_dash(cairo, &pen->dash, pen->dash > 0, 0);
        cairo_stroke_preserve(cairo);
    }
    cairo_new_path(cairo);
}

static void draw_path(tec_canvas *canvas, const tec_point *points, int count, bool closed,
                      const tec_pen *pen) {
    for (int i = 0; i < count; i++)
        cairo_line_to(canvas->cairo, points[i].x, points[i].y);
    if (closed)
        cairo_close_path(canvas->cairo);
    finish_shape(canvas->cairo, pen);
}

static void draw_circle(tec_canvas *canvas, tec_point center, double radius, const tec_pen *pen) {
    cairo_arc(canvas->cairo, center.x, center.y, radius, 0, 2 * TEC_PI);
    finish_shape(canvas->cairo, pen);
}

static void clip(tec_canvas *canvas, const tec_point corners[2]) {
    cairo_reset_clip(canvas->cairo);
    if (!corners)
        return;
    const tec_point from = corners[0], to = corners[1];
    cairo_rectangle(canvas->cairo, from.x, from.y, to.x - from.x, to.y - from.y);
    cairo_clip(canvas->cairo);
}

/* ---- Text ---- */

static bool is_noncharacter(gunichar code) {
    return (code >= 0xfdd0 && code <= 0xfdef) || (code & 0xfffe) == 0xfffe;
}

/* Sets the font, and returns a copy for g_free. Invalid bytes or noncharacters would stop cairo for good. */
static char *prepare_text(cairo_t *cairo, const tec_text *text) {
    cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           text->bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, text->size);
    char *valid = g_utf8_make_valid(text->bytes, (gssize)text->length);
    for (char *next = valid; *next; next = g_utf8_next_char(next))
        if (is_noncharacter(g_utf8_get_char(next)))
            memset(next, '?', g_utf8_next_char(next) - next);
    return valid;
}

static void draw_text(tec_canvas *canvas, tec_point start, const tec_text *text, tec_color color) {
    char *valid = prepare_text(canvas->cairo, text);
    use_color(canvas->cairo, color);
    cairo_move_to(canvas->cairo, start.x, start.y);
    cairo_save(canvas->cairo);
    cairo_rotate(canvas->cairo, -text->angle * TEC_PI / 180);
    cairo_show_text(canvas->cairo, valid);
    cairo_restore(canvas->cairo);
    cairo_new_path(canvas->cairo);
    g_free(valid);
}

static double text_width(tec_canvas *canvas, const tec_text *text) {
    char *valid = prepare_text(canvas->cairo, text);
    cairo_text_extents_t extents;
    cairo_text_extents(canvas->cairo, valid, &extents);
    g_free(valid);
    return extents.x_advance;
}

/* ---- Images ---- */

static uint32_t mix_to_byte(double a, double b, double t) {
    return (uint32_t)(255 * (a + t * (b - a)) + 0.5);
}

/* As cairo keeps it: each part multiplied by alpha. */
static uint32_t palette_word(const tec_palette *palette, double level) {
    int upper = 0;
    while (upper < palette->count - 1 && palette->stops[upper].at < level)
        upper++;
    const int lower = tec_max(upper - 1, 0);
    const double from = palette->stops[lower].at, span = palette->stops[upper].at - from;
    const double t = span > 0 ? tec_clamp((level - from) / span, 0, 1) : 1;
    const tec_color a = palette->stops[lower].color, b = palette->stops[upper].color;
    return mix_to_byte(a.alpha, b.alpha, t) << 24 | mix_to_byte(a.red * a.alpha, b.red * b.alpha, t) << 16 |
           mix_to_byte(a.green * a.alpha, b.green * b.alpha, t) << 8 |
           mix_to_byte(a.blue * a.alpha, b.blue * b.alpha, t);
}

static void stage_gray(cairo_surface_t *surface, const tec_image *image, const tec_palette *palette) {
    uint32_t words[256];
    for (uint32_t level = 0; level < 256; level++)
        words[level] = palette ? palette_word(palette, level / 255.0) : 0xff000000 | level * 0x010101;
    for (int y = 0, width = image->width; y < image->height; y++) {
        const uint8_t *levels = tec_image_row(image, y);
        uint32_t *row = row_of(surface, y);
        for (int x = 0; x < width; x++)
            row[x] = words[levels[x]];
    }
}

/* Copies the image into `canvas->staging`. A surface that failed passes its error on when it is drawn. */
static void stage(tec_canvas *canvas, const tec_image *image, const tec_palette *palette) {
    /* A page takes a surface that it has seen before for the same picture. */
    if (canvas->file || !canvas->staging || !has_size(canvas->staging, image->width, image->height)) {
        cairo_surface_destroy(canvas->staging);
        canvas->staging = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, image->width, image->height);
    }
    if (cairo_surface_status(canvas->staging) != CAIRO_STATUS_SUCCESS)
        return;
    cairo_surface_flush(canvas->staging);
    if (image->channels == 1)
        stage_gray(canvas->staging, image, palette);
    else
        for (int y = 0; y < image->height; y++)
            TEC_KERNELS(tec_word_kernels)
                ->from_rgb(row_of(canvas->staging, y), tec_image_row(image, y), image->width);
    cairo_surface_mark_dirty(canvas->staging);
}

static void draw_image(tec_canvas *canvas, const tec_image *image, tec_box box, const tec_palette *palette) {
    cairo_t *cairo = canvas->cairo;
    stage(canvas, image, palette);
    cairo_save(cairo);
    cairo_translate(cairo, box.x - 0.5, box.y - 0.5);
    cairo_rectangle(cairo, 0, 0, box.width, box.height);
    cairo_clip(cairo);
    cairo_scale(cairo, (double)box.width / image->width, (double)box.height / image->height);
    cairo_set_source_surface(cairo, canvas->staging, 0, 0);
    if (has_pixels(
            cairo_get_target(cairo))) /* In an SVG this would turn the picture into a repeating tile. */
        cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_set_operator(cairo, palette || canvas->file ? CAIRO_OPERATOR_OVER : CAIRO_OPERATOR_SOURCE);
    cairo_paint(cairo);
    cairo_restore(cairo);
}

static tec_status copy_pixels(tec_canvas *canvas, tec_image *out, tec_error *err) {
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    if (canvas_status(canvas, err))
        return err->status;
    if (canvas->file)
        return tec_fail(err, TEC_EINVAL, "a page has no pixels to give; finish it");
    if (out->channels != 3 || !has_size(surface, out->width, out->height))
        return tec_fail(err, TEC_EINVAL, "the output must be an RGB image of the canvas's size");
    cairo_surface_flush(surface);
    for (int y = 0; y < out->height; y++)
        TEC_KERNELS(tec_word_kernels)->to_rgb(tec_image_row(out, y), row_of(surface, y), out->width);
    return TEC_OK;
}

const tec_figure_driver tec_figure = {
    .create = create,
    .create_page = create_page,
    .destroy = destroy,
    .bounds = bounds,
    .path = draw_path,
    .circle = draw_circle,
    .text = draw_text,
    .text_width = text_width,
    .image = draw_image,
    .clip = clip,
    .finish = finish,
    .copy_pixels = copy_pixels,
};
