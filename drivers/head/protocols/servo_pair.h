/* A head of two servos on a Dynamixel 1.0 or Feetech line. A family says what its registers mean. */
#ifndef TEC_HEAD_SERVO_PAIR_H
#define TEC_HEAD_SERVO_PAIR_H

#include "head/protocols/counts.h"
#include "head/protocols/servo_bus.h"

/** What a servo's EEPROM says about it. */
typedef struct {
    const char *model;
    tec_scale scale;
    double speed_unit; /* Degrees a second. */
    int top_speed;     /* In that unit. */
    bool answers_writes;
} tec_servo_kind;

typedef struct {
    int last_setting;             /* Registers from 0 to this are read at the start, */
    int torque, position, moving; /* and those from `torque` to `moving` at each reading. */
    uint8_t fault_bits, refusal_bits, resend_bits;
    const char *error_names[8];
    tec_status (*identify)(int id, const uint8_t *registers, tec_servo_kind *kind, tec_error *err);
    int (*word)(const uint8_t *bytes);
    tec_servo_packet (*move)(uint8_t id, int goal, int speed);
    /** Optional: whether an earlier alarm has taken its strength. */
    bool (*is_shut_down)(const uint8_t *registers);
} tec_servo_family;

typedef struct {
    const tec_servo_family *family;
    const tec_limits *limits;
    tec_scale scales[TEC_AXES];
    struct tec_servo {
        tec_servo_port port;
        int speed;
        bool holding;
        uint8_t registers[128];
    } servos[TEC_AXES];
} tec_servo_pair;

/** The calls of a tec_head_driver. */
tec_status tec_servo_pair_start(tec_servo_pair *self, const tec_servo_family *family,
                                const tec_head_setup *setup, tec_head_traits *traits, tec_error *err);
tec_status tec_servo_pair_move(void *self, tec_pose target, tec_error *err);
tec_status tec_servo_pair_read(void *self, tec_head_reading *reading, tec_error *err);
tec_status tec_servo_pair_stop(void *self, tec_error *err);

#endif
