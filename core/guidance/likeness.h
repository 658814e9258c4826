/* How like an example each place of a frame is, from 0 to 1. Two judges must agree:
 *
 *   - Evidence asks of each sample whether it is nearer the target's prototypes than the background's, and is
 *     pooled over the target's size. It ignores where things are, so it survives turning and bending.
 *   - Layout compares a coarse grid of parts. It tells the target from clutter that was never seen. */
#ifndef TEC_LIKENESS_H
#define TEC_LIKENESS_H

#include "guidance/appearance.h"

typedef struct {
    const tec_example *example;
    tec_map map, scratch[2];
    tec_resampler pool;

    /* The layout is compared on a grid where parts lie whole steps apart. */
    int step_x, step_y;
    tec_map grids[TEC_TRAITS], similarity; /* The grids have a margin of half the layout. */
    tec_resampler to_grid, from_grid;
} tec_likeness;

/** Borrows the example, of which only the size must be known yet. */
void tec_likeness_init(tec_likeness *likeness, tec_arena *arena, const tec_example *example, tec_size size);

/** Fills `map`. */
void tec_likeness_update(const tec_likeness *likeness, const tec_appearance *appearance);

/** For learning: the pooled evidence at a place, and the parts around it. */
float tec_likeness_evidence(const tec_likeness *likeness, const tec_appearance *appearance, bool as_gray,
                            tec_point place);
void tec_likeness_parts(const tec_likeness *likeness, const tec_appearance *appearance, tec_point place,
                        tec_traits parts[TEC_PARTS]);

#endif
