/* Fuzzing a head's driver through the real link, on a fake transport and a virtual clock.
 *
 * Each NAME_fuzz.c plays a healthy device, so that even an empty input gets through the start-up. The input
 * chooses the driver's calls, and spoils each reply: before its checksum, and after. */
#ifndef TEC_FUZZ_H
#define TEC_FUZZ_H

#include "head/driver.h"

typedef struct {
    const tec_head_driver *driver;
    tec_head_setting settings[TEC_HEAD_SETTINGS];
    /** Optional: varies those settings. */
    void (*vary)(tec_head_setting *settings, uint8_t choice);
    /** Answers one write of the driver's, with fuzz_reply. */
    void (*answer)(const uint8_t *request, size_t size);
    /** Gives the reply parser the whole input, in a buffer of just that size. */
    void (*parse)(const uint8_t *bytes, size_t size);
} fuzz_target;

extern const fuzz_target TARGET;

/** May change some of the bytes. */
void fuzz_alter(uint8_t *bytes, size_t size);
/** Sends a reply, which may be altered, cut, delayed, lost or preceded by noise. */
void fuzz_reply(const void *bytes, size_t size);

#endif
