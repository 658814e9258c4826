/* The traits of every place in a frame, at the fine level of the automatic working size. */
#ifndef TEC_APPEARANCE_H
#define TEC_APPEARANCE_H

#include "features/channels.h"

enum { TEC_FIRST_EDGE = 3, TEC_EDGES = TEC_TRAITS - TEC_FIRST_EDGE };

typedef struct {
    tec_size image, size; /* In px, and in samples. */
    bool is_gray;
    tec_map traits[TEC_TRAITS];
    tec_retina retina;
    tec_level *pyramids[TEC_FIRST_EDGE], *edges[TEC_EDGES];
} tec_appearance;

void tec_appearance_init(tec_appearance *appearance, tec_arena *arena, tec_size image);

/** `seen`, unless nullptr, has just taken the same image. Its pyramids are borrowed if their size is right.
 */
void tec_appearance_update(tec_appearance *appearance, const tec_image *image, const tec_channels *seen);

/** The example's weights, less those of color if `is_gray`. */
tec_traits tec_example_weights(const tec_example *example, bool is_gray);

#endif
