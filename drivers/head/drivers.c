/* The protocols, and how they read their settings. */
#include "head/driver.h"

#include <string.h>

extern const tec_head_driver tec_dynamixel_driver;
extern const tec_head_driver tec_uvc_driver;

static const tec_head_driver *const DRIVERS[] = {
    &tec_dynamixel_driver,
    &tec_uvc_driver,
};

const tec_head_driver *tec_head_driver_named(const char *name) {
    for (int i = 0; i < TEC_COUNT(DRIVERS); i++)
        if (strcmp(DRIVERS[i]->name, name) == 0)
            return DRIVERS[i];
    return nullptr;
}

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
