/* Registers of one servo on a Dynamixel 1.0 or Feetech line.
 *
 * One-wire adapters hand back every request, and a request is a well-formed reply. So no request here is as
 * long as its reply: a write has data and its reply none, and nothing reads just two bytes. */
#ifndef TEC_HEAD_SERVO_BUS_H
#define TEC_HEAD_SERVO_BUS_H

#include "head/link.h"
#include "head/wire/servo.h"

typedef struct {
    tec_link *link;
    uint8_t id;
    bool answers_writes;
    uint8_t resend_bits; /* Error bits which say that the request came damaged. */
    uint8_t errors;      /* Those of the latest reply. */
} tec_servo_port;

/** Reads registers first..last into the same places of `registers`. */
tec_status tec_servo_read(tec_servo_port *port, int first, int last, uint8_t *registers, tec_error *err);
/** A write that the servo would not answer is read back instead. */
tec_status tec_servo_write(tec_servo_port *port, tec_servo_packet request, tec_error *err);
bool tec_servo_answers_ping(tec_servo_port *port);

#endif
