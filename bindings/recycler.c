/* Cheap memory for short-lived pictures. Two things would each cost far more than adding two maps: faulting
 * in the pages of a block that went back to the system, and a collection for every few pictures. So large
 * blocks are reused, by an allocator on top of the state's own, and some garbage may gather. */
#include "binding.h"

#include <string.h>

enum { MIN_BYTES = 64 << 10, MAX_KEPT_BYTES = 128 << 20, MAX_KEPT = 128, GARBAGE_BYTES = 8 << 20 };

typedef struct {
    void *memory;
    size_t bytes;
} block;

typedef struct {
    lua_Alloc allocate;
    void *context;
    block kept[MAX_KEPT]; /* Oldest first. */
    int count;
    size_t bytes;
    size_t fresh_bytes; /* Of pictures made since a collection ended. */
} recycler;

static void *take(recycler *self, int index) {
    const block taken = self->kept[index];
    self->count--;
    self->bytes -= taken.bytes;
    memmove(&self->kept[index], &self->kept[index + 1], sizeof(block) * (self->count - index));
    return taken.memory;
}

static void shrink(recycler *self, size_t max_bytes) {
    while (self->bytes > max_bytes || self->count == MAX_KEPT) {
        const size_t bytes = self->kept[0].bytes;
        self->allocate(self->context, take(self, 0), bytes, 0);
    }
}

/* A new block displaces as many kept bytes, so keeping them does not raise the peak. */
static void *obtain(recycler *self, size_t kind, size_t bytes) {
    for (int i = self->count - 1; i >= 0; i--)
        if (self->kept[i].bytes == bytes)
            return take(self, i);
    shrink(self, self->bytes > bytes ? self->bytes - bytes : 0);
    return self->allocate(self->context, nullptr, kind, bytes);
}

static void keep(recycler *self, block freed) {
    self->kept[self->count++] = freed;
    self->bytes += freed.bytes;
    shrink(self, MAX_KEPT_BYTES);
}

static void *allocate(void *context, void *memory, size_t old_bytes, size_t new_bytes) {
    recycler *self = context;
    if (!memory && new_bytes >= MIN_BYTES)
        return obtain(self, old_bytes, new_bytes);
    if (!memory || new_bytes > 0 || old_bytes < MIN_BYTES)
        return self->allocate(self->context, memory, old_bytes, new_bytes);
    keep(self, (block){memory, old_bytes});
    return nullptr;
}

static int stop_recycling(lua_State *L) {
    recycler *self = lua_touserdata(L, 1);
    shrink(self, 0);
    lua_setallocf(L, self->allocate, self->context);
    return 0;
}

void recycle_large_blocks(lua_State *L) {
    if (!luaL_newmetatable(L, "tectum.Recycler")) {
        lua_pop(L, 1);
        return;
    }
    lua_pushcfunction(L, stop_recycling);
    lua_setfield(L, -2, "__gc");
    /* A collection starts when the heap has doubled. The untouched bytes count, but take no memory. */
    recycler *self = lua_newuserdata(L, sizeof *self + GARBAGE_BYTES);
    *self = (recycler){};
    self->allocate = lua_getallocf(L, &self->context);
    lua_pushvalue(L, -2);
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "instance"); /* So it lives until the state closes. */
    lua_pop(L, 1);
    lua_setallocf(L, allocate, self);
}

/* Lua 5.4 collects in proportion to the bytes allocated. LuaJIT takes one small step, whatever the size. */
void pace_collector(lua_State *L, size_t bytes) {
    void *context;
    if (LUA_VERSION_NUM > 501 || lua_getallocf(L, &context) != allocate)
        return;
    recycler *self = context;
    self->fresh_bytes += bytes;
    if (self->fresh_bytes > GARBAGE_BYTES && lua_gc(L, LUA_GCISRUNNING, 0) &&
        lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024)))
        self->fresh_bytes = 0;
}
