/* The protocols. */
#include "head/driver.h"

#include <string.h>

extern const tec_head_driver tec_dynamixel_driver;
extern const tec_head_driver tec_dynamixel1_driver;
extern const tec_head_driver tec_feetech_driver;
extern const tec_head_driver tec_maestro_driver;
extern const tec_head_driver tec_ptu_driver;
extern const tec_head_driver tec_uvc_driver;
extern const tec_head_driver tec_visca_driver;

static const tec_head_driver *const DRIVERS[] = {
    &tec_dynamixel_driver, &tec_dynamixel1_driver, &tec_feetech_driver, &tec_maestro_driver,
    &tec_ptu_driver,       &tec_uvc_driver,        &tec_visca_driver,
};

const tec_head_driver *tec_head_driver_named(const char *name) {
    for (int i = 0; i < TEC_COUNT(DRIVERS); i++)
        if (strcmp(DRIVERS[i]->name, name) == 0)
            return DRIVERS[i];
    return nullptr;
}
