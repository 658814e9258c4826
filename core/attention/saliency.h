/* What the rest of the core may borrow from a saliency stage. */
#ifndef TEC_SALIENCY_H
#define TEC_SALIENCY_H

#include "features/channels.h"

/** The latest frame's features. Intensity and the opponents are there whichever channels are wanted. */
const tec_channels *tec_saliency_channels(const tec_saliency *saliency);

#endif
