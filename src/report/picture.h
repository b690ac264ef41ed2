// Colours, and pictures embedded as PNG: camera frames, heat maps, and galleries of them.
#pragma once

#include "report/page.h"

enum {
    CM_PAGE_WIDTH = 1200
};

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and three neutrals. */
typedef enum {
    CM_BLUE,
    CM_RED,
    CM_GREEN,
    CM_ORANGE,
    CM_PURPLE,
    CM_SKY,
    CM_BLACK,
    CM_GREY,
    CM_WHITE,
} cm_colour;

const char *cm_colour_code(cm_colour colour);

/** A colour for the nth of several series. */
cm_colour cm_nth_colour(size_t index);

/** The colour bar's red, green and blue at a share of its length; a light grey for NaN. */
void cm_shade(double share, uint8_t rgb[3]);

/** Rows of RGB bytes from the top. Empty if `pixels` is NULL. */
typedef struct {
    const uint8_t *pixels;
    size_t height, width;
} cm_image;

/** One of the images in an entry of bytes that is [images x] height x width x 3. */
cm_image cm_image_of(const cm_entry *entry, size_t index);

/** `shades` is x_bins rows of y bins. In the image, x runs to the right and y up. */
cm_image cm_heat_image(cm_page *page, cm_values shades, size_t x_bins, cm_span span);

/** Write an image as a data URL. */
void cm_page_image_url(cm_page *page, cm_image image);

/**
 * A figure of small pictures. A tile is a column of `count` images, `width` pixels wide, above a
 * label. The first is `height` high, and the others keep their own shapes.
 */
void cm_page_gallery(cm_page *page, double width, const char *title);
void cm_page_tile(cm_page *page, const cm_image *images, size_t count, double width, double height,
                  const char *label);

/** With `low` and `high`, which name its ends, a colour bar follows the tiles. */
void cm_page_gallery_end(cm_page *page, const char *low, const char *high, const char *caption);

/** The colour bar, one pixel thick, rising to the right or upwards. */
cm_image cm_colour_bar(cm_page *page, bool upright);
