/* What the bindings of attention share. */
#ifndef TEC_ATTENTION_BINDING_H
#define TEC_ATTENTION_BINDING_H

#include "binding.h"

tec_saliency *check_saliency(lua_State *L, int index);

#endif
