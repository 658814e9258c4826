/* How a protocol reads its settings. */
#include "head/driver.h"

#include <string.h>

static const tec_head_setting *find(const tec_head_setup *setup, const char *key) {
    static const tec_head_setting ABSENT = {};
    for (int i = 0; i < TEC_HEAD_SETTINGS; i++)
        if (strcmp(setup->settings[i].key, key) == 0)
            return &setup->settings[i];
    return &ABSENT;
}

double tec_head_number(const tec_head_setup *setup, const char *key) {
    return find(setup, key)->number;
}

const char *tec_head_text(const tec_head_setup *setup, const char *key) {
    return find(setup, key)->text;
}
