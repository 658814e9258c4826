#include "snapshot.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

enum { MAX_SIDE = 960, COLOR_QUALITY = 85, GRAY_QUALITY = 95 };

struct snapshot {
    int count;
    struct {
        char *name, *text;
        tec_image image;
    } parts[];
};

/* Its data is nullptr if memory ran out. */
static tec_image new_image(int width, int height, int channels) {
    return (tec_image){.data = malloc((size_t)width * height * channels),
                       .width = width,
                       .height = height,
                       .stride = width * channels,
                       .channels = channels};
}

void free_snapshot(snapshot *shot) {
    for (int i = 0; shot && i < shot->count; i++) {
        free(shot->parts[i].name);
        free(shot->parts[i].text);
        free(shot->parts[i].image.data);
    }
    free(shot);
}

static bool add_part(snapshot *shot, const tec_view_part *part) {
    auto copy = &shot->parts[shot->count++];
    copy->name = strdup(part->name);
    if (!part->image) {
        copy->text = strdup(part->text);
        return copy->name && copy->text;
    }
    tec_error err;
    copy->image = new_image(part->image->width, part->image->height, part->image->channels);
    return copy->name && copy->image.data &&
           tec_image_flip(&copy->image, part->image, TEC_FLIP_NONE, &err) == TEC_OK;
}

tec_status copy_snapshot(snapshot **copy, const tec_view_part *parts, int count, tec_error *err) {
    snapshot *shot = calloc(1, sizeof *shot + count * sizeof shot->parts[0]);
    bool is_whole = shot;
    for (int i = 0; is_whole && i < count; i++)
        is_whole = add_part(shot, &parts[i]);
    if (!is_whole) {
        free_snapshot(shot);
        return tec_fail(err, TEC_ENOMEM, "view: out of memory for a frame");
    }
    *copy = shot;
    return TEC_OK;
}

/* Reduces a picture that is larger than the page shows it. */
static bool fit(tec_image *image) {
    const int side = tec_max(image->width, image->height);
    if (side <= MAX_SIDE)
        return true;
    const tec_image large = *image;
    *image = new_image(tec_max(1, large.width * MAX_SIDE / side), tec_max(1, large.height * MAX_SIDE / side),
                       large.channels);
    tec_error err;
    const bool is_done = image->data && tec_image_resize(image, &large, &err) == TEC_OK;
    free(large.data);
    return is_done;
}

static bool write_jpeg(FILE *out, const tec_image *image) {
    const bool is_gray = image->channels == 1;
    tjhandle encoder = tjInitCompress();
    if (!encoder)
        return false;
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    const bool is_done =
        tjCompress2(encoder, image->data, image->width, image->stride, image->height,
                    is_gray ? TJPF_GRAY : TJPF_RGB, &bytes, &size, is_gray ? TJSAMP_GRAY : TJSAMP_444,
                    is_gray ? GRAY_QUALITY : COLOR_QUALITY, 0) == 0 &&
        fwrite(bytes, 1, size, out) == size;
    tjFree(bytes);
    tjDestroy(encoder);
    return is_done;
}

bool write_snapshot(FILE *out, snapshot *shot, const char *boundary) {
    for (auto part = shot->parts; part < shot->parts + shot->count; part++) {
        fprintf(out, "--%s\r\nContent-Disposition: form-data; name=\"%s\"", boundary, part->name);
        if (part->text) {
            fprintf(out, "\r\n\r\n%s", part->text);
        } else {
            fputs("; filename=\"picture.jpg\"\r\nContent-Type: image/jpeg\r\n\r\n", out);
            if (!fit(&part->image) || !write_jpeg(out, &part->image))
                return false;
        }
        fputs("\r\n", out);
    }
    return fprintf(out, "--%s--\r\n", boundary) > 0 && !ferror(out);
}
