/* For devices that also speak unasked. Their `take` keeps its own state, and uses all that it is shown. */
#ifndef TEC_HEAD_UNASKED_H
#define TEC_HEAD_UNASKED_H

#include "head/link.h"

/** Shows `take` what comes, until nothing has for `quiet_s` or it has been a second. */
tec_status tec_overhear(tec_link *link, double quiet_s, typeof((tec_exchange){}.take) take, void *context,
                        tec_error *err);
/** tec_link_ask, but what came before the request is overheard: it is neither lost nor taken for the reply.
 */
tec_status tec_ask_attentively(tec_link *link, tec_exchange exchange, tec_error *err);

static inline bool tec_unanswered(const tec_error *err) {
    return tec_caused_by(err, "silent") || tec_caused_by(err, "garbled");
}

#endif
