#include "head/protocols/unasked.h"

tec_status tec_overhear(tec_link *link, double quiet_s, typeof((tec_exchange){}.take) take, void *context,
                        tec_error *err) {
    const double deadline = tec_now() + 1;
    size_t size;
    do {
        uint8_t bytes[TEC_LINK_BUFFER];
        if (tec_link_read(link, bytes, sizeof bytes, &size, tec_now() + quiet_s, err))
            return err->status;
        take(context, bytes, size, &(size_t){});
    } while (size > 0 && tec_now() < deadline);
    return TEC_OK;
}

tec_status tec_ask_attentively(tec_link *link, tec_exchange exchange, tec_error *err) {
    if (tec_overhear(link, 0, exchange.take, exchange.context, err))
        return err->status;
    exchange.keeps_input = true;
    return tec_link_ask(link, &exchange, err);
}
