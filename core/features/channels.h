/* The built-in channels of one model, at one working size. */
#ifndef TEC_CHANNELS_H
#define TEC_CHANNELS_H

#include "base/team.h"
#include "features/depth.h"
#include "features/motion.h"
#include "features/orientation.h"
#include "features/retina.h"
#include "features/surround.h"

typedef struct {
    bool wanted[TEC_CHANNELS];
    tec_retina retina, right_retina;
    tec_level *intensity_pyramid, *opponent_pyramids[2];
    tec_feature intensity, opponents[2];
    tec_orientation orientation;
    tec_motion motion;
    tec_depth depth;
    tec_surround surround;              /* It has no feature, so it is updated where its cells are wanted. */
    double seconds[TEC_STAGE_CONTRAST]; /* Of each stage, in the latest frame. */
} tec_channels;

typedef struct {
    int width, height;
} tec_size;

/** Both sides are multiples of 8, so that the first three levels halve exactly. */
tec_size tec_working_size(tec_size image, bool native);

void tec_channels_init(tec_channels *channels, tec_arena *arena, tec_size image,
                       const tec_saliency_settings *settings, int last_level);
/** Without `right`, the disparity is left as it was. */
void tec_channels_update(tec_channels *channels, tec_team *team, const tec_image *image,
                         const tec_image *right);

#endif
