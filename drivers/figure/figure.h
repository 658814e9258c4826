/** A canvas for overlays and plots. The driver is a library of its own, so that cairo loads on first use.
 *  Coordinates are those of a picture: an integer is a pixel's center. */
#ifndef TEC_FIGURE_H
#define TEC_FIGURE_H

#include "tectum.h"

typedef struct tec_canvas tec_canvas;

/** Coordinates and lengths must stay within this many px of 0, because cairo uses fixed point. */
enum { TEC_CANVAS_REACH = 100000, TEC_MAX_STOPS = 16 };

typedef enum { TEC_PAGE_SVG, TEC_PAGE_PDF, TEC_PAGE_PNG } tec_page_format;
enum { TEC_PAGE_DPI = 300 }; /* Of a PNG. */

/** Each part is in 0..1. With alpha 0, nothing is drawn. */
typedef struct {
    double red, green, blue, alpha;
} tec_color;

/** A shape is filled and then stroked, with round ends and corners. */
typedef struct {
    tec_color fill, stroke;
    double width;
    double dash; /* The length of dashes and of the gaps between them; 0 for a solid line. */
} tec_pen;

/** Colors for gray levels, linear between stops. `at` rises from 0 (black) to 1 (white). */
typedef struct {
    int count;
    struct {
        double at;
        tec_color color;
    } stops[TEC_MAX_STOPS];
} tec_palette;

/** One line of UTF-8. Invalid bytes show as U+FFFD. */
typedef struct {
    const char *bytes;
    size_t length;
    double size; /* Of the em, in px. */
    bool bold;
    double angle; /* Of the baseline, in degrees counterclockwise. */
} tec_text;

/** Drawing reports no failure: the first one sticks, and `copy_pixels` or `finish` returns it. */
typedef struct {
    /** A black canvas of pixels. */
    tec_status (*create)(tec_canvas **canvas, int width, int height, tec_error *err);
    /** A white page that becomes a file's bytes. Its unit is the point, 1/72 inch, in place of the px. */
    tec_status (*create_page)(tec_canvas **canvas, tec_page_format format, int width, int height,
                              tec_error *err);
    void (*destroy)(tec_canvas *canvas);
    tec_box (*bounds)(const tec_canvas *canvas);

    void (*path)(tec_canvas *canvas, const tec_point *points, int count, bool closed, const tec_pen *pen);
    void (*circle)(tec_canvas *canvas, tec_point center, double radius, const tec_pen *pen);
    /** `start` is the left end of the baseline. */
    void (*text)(tec_canvas *canvas, tec_point start, const tec_text *text, tec_color color);
    double (*text_width)(tec_canvas *canvas, const tec_text *text);
    /** Stretches the image over the pixels of `box`. A gray image may have a `palette`; else that is nullptr.
     */
    void (*image)(tec_canvas *canvas, const tec_image *image, tec_box box, const tec_palette *palette);
    /** Keeps what follows inside the rectangle between two opposite corners; nullptr lifts that. */
    void (*clip)(tec_canvas *canvas, const tec_point corners[2]);

    /** Ends a page, and lends its bytes until `destroy`. */
    tec_status (*finish)(tec_canvas *canvas, const char **bytes, size_t *size, tec_error *err);
    /** `out` is RGB, of the canvas's size. */
    tec_status (*copy_pixels)(tec_canvas *canvas, tec_image *out, tec_error *err);
} tec_figure_driver;

extern const tec_figure_driver tec_figure;

#endif
