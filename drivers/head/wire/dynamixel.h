/* The packets of Dynamixel Protocol 2.0: FF FF FD 00, id, length, instruction, parameters, CRC. */
#ifndef TEC_WIRE_DYNAMIXEL_H
#define TEC_WIRE_DYNAMIXEL_H

#include "head/link.h"

enum { TEC_DXL_BROADCAST = 0xFE, TEC_DXL_MAX_DATA = 64, TEC_DXL_MAX_PACKET = 128 };
enum {
    TEC_DXL_PING = 0x01,
    TEC_DXL_READ = 0x02,
    TEC_DXL_WRITE = 0x03,
    TEC_DXL_SYNC_READ = 0x82,
    TEC_DXL_SYNC_WRITE = 0x83
};

typedef struct {
    uint8_t id;
    uint8_t error; /* 0, or why the instruction was refused. */
    bool alert;    /* A hardware error is pending; the data is good all the same. */
    size_t size;
    uint8_t data[TEC_DXL_MAX_DATA];
} tec_dxl_status;

/** CRC-16 with the polynomial 0x8005, from 0, unreflected. */
uint16_t tec_dxl_crc(const uint8_t *bytes, size_t size);

/** Returns the packet's size. Takes up to TEC_DXL_MAX_DATA parameters. */
size_t tec_dxl_pack(uint8_t packet[TEC_DXL_MAX_PACKET], uint8_t id, uint8_t instruction,
                    const uint8_t *parameters, size_t count);

/** Finds the first status packet, past noise and echoed instructions. `*used` is where it ends. */
tec_reply_state tec_dxl_parse(const uint8_t *bytes, size_t size, size_t *used, tec_dxl_status *status);

/** The little-endian, two's complement number in four bytes. */
int32_t tec_dxl_number(const uint8_t bytes[4]);

#endif
