/* A learner's state as a Lua table of numbers and lists of numbers. */
#ifndef TEC_BINDING_ARCHIVE_H
#define TEC_BINDING_ARCHIVE_H

#include "binding.h"

void push_state(lua_State *L, tec_learner *learner);
/** Raises at the first field that is missing, of another length or out of range. */
void restore_state(lua_State *L, int index, tec_learner *learner);

#endif
