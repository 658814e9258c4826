/* tectum.core.sync. A packet here is a ticket, a number under which tectum.sync keeps the Lua value. */
#include "binding.h"

#include <stdlib.h>

#define MAX_EXACT ((int64_t)1 << 53)

typedef struct {
    tec_sync *buffers;
    int streams;
    int released_count;
    intptr_t released[TEC_SYNC_MAX_CAPACITY + 1]; /* By one push: at most a whole stream. */
} sync_object;

static void note_release(void *context, void *ticket) {
    sync_object *self = context;
    if (self->released_count < TEC_COUNT(self->released)) /* Closing releases more, and reports none. */
        self->released[self->released_count++] = (intptr_t)ticket;
}

static void destroy(void *object) {
    tec_sync_destroy(((sync_object *)object)->buffers);
    free(object);
}

static const handle_type SYNC;

/* push(stream, index, ticket, time, packets): clears the released tickets in `packets`. */
static int sync_push(lua_State *L) {
    sync_object *self = check_handle(L, 1, &SYNC);
    const int stream = (int)check_integer(L, 2, "sync: the stream", 1, self->streams) - 1;
    const int64_t index = check_integer(L, 3, "sync: the index", 0, MAX_EXACT);
    const intptr_t ticket = check_integer(L, 4, "sync: the ticket", 0, MAX_EXACT);
    const double time = check_number(L, 5, "sync: the time");
    luaL_checktype(L, 6, LUA_TTABLE);
    tec_error err;
    self->released_count = 0;
    check_status(L, tec_sync_push(self->buffers, stream, index, (void *)ticket, time, &err), &err);
    for (int i = 0; i < self->released_count; i++) {
        lua_pushinteger(L, self->released[i]);
        lua_pushnil(L);
        lua_rawset(L, 6);
    }
    return 0;
}

/* pull(index, now): { [stream] = { index =, packet = ticket } }, or nil and why. */
static int sync_pull(lua_State *L) {
    const sync_object *self = check_handle(L, 1, &SYNC);
    const int64_t index = check_integer(L, 2, "sync: the index", 0, MAX_EXACT);
    const double now = check_number(L, 3, "sync: the time");
    tec_sync_entry set[TEC_SYNC_MAX_STREAMS];
    const tec_sync_reply reply = tec_sync_pull(self->buffers, index, now, set);
    if (reply.outcome == TEC_SYNC_NOT_YET) {
        lua_pushnil(L);
        lua_pushliteral(L, "not yet");
        return 2;
    }
    if (reply.outcome == TEC_SYNC_TOO_OLD) {
        lua_pushnil(L);
        lua_pushliteral(L, "too old");
        lua_pushinteger(L, reply.oldest);
        return 3;
    }
    lua_createtable(L, self->streams, 0);
    for (int i = 0; i < self->streams; i++) {
        if (!set[i].present)
            continue;
        lua_createtable(L, 0, 2);
        set_integer(L, "index", set[i].index);
        set_integer(L, "packet", (intptr_t)set[i].packet);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void push_means(lua_State *L, tec_sync_totals totals) {
    lua_newtable(L);
    set_integer(L, "sets", totals.sets);
    if (totals.sets == 0)
        return;
    set_number(L, "spread", totals.spread / (double)totals.sets);
    set_integer(L, "max_spread", totals.max_spread);
    set_number(L, "age", totals.age / (double)totals.sets);
}

/* status(now): the figures of the whole sets, and a list with those of each stream. */
static int sync_status(lua_State *L) {
    const sync_object *self = check_handle(L, 1, &SYNC);
    tec_sync_stream_status streams[TEC_SYNC_MAX_STREAMS];
    push_means(L, tec_sync_report(self->buffers, check_number(L, 2, "sync: the time"), streams));
    lua_createtable(L, self->streams, 0);
    for (int i = 0; i < self->streams; i++) {
        push_means(L, streams[i].totals);
        set_integer(L, "received", streams[i].received);
        set_integer(L, "dropped", streams[i].dropped);
        set_integer(L, "duplicates", streams[i].duplicates);
        set_integer(L, "restarts", streams[i].restarts);
        set_boolean(L, "live", streams[i].live);
        if (streams[i].newest >= 0)
            set_integer(L, "newest", streams[i].newest);
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

static const luaL_Reg METHODS[] = {
    {"push", sync_push}, {"pull", sync_pull}, {"status", sync_status}, {nullptr, nullptr}};
static const handle_type SYNC = {"tectum.SyncBuffers", METHODS, destroy};

/* new(scheme, stream_count, settings) */
static int sync_new(lua_State *L) {
    static const char *const SCHEMES[] = {"latest", "exact", "delayed", "nearest", nullptr};
    tec_sync_settings settings = {
        .scheme = check_choice(L, 1, "sync: the scheme", SCHEMES),
        .streams = (int)check_integer(L, 2, "sync: the number of streams", 1, TEC_SYNC_MAX_STREAMS),
        .capacity = (int)integer_field(L, 3, "capacity", 0, INT32_MAX),
        .restart = (int)integer_field(L, 3, "restart", 0, INT32_MAX),
        .timeout = number_field(L, 3, "timeout"),
        .release = note_release,
    };
    if (settings.scheme == TEC_SYNC_DELAYED)
        settings.strict = boolean_field(L, 3, "strict");
    if (settings.scheme == TEC_SYNC_NEAREST) {
        settings.deadline = number_field(L, 3, "deadline");
        settings.reach = (int)integer_field(L, 3, "reach", 0, INT32_MAX);
    }
    void **handle = push_handle(L, &SYNC);
    sync_object *self = settings.context = *handle = calloc(1, sizeof *self);
    if (!self)
        raise_error(L, &(tec_error){.status = TEC_ENOMEM, .message = "sync: not enough memory"});
    self->streams = settings.streams;
    tec_error err;
    check_status(L, tec_sync_create(&self->buffers, &settings, &err), &err);
    account_memory(L, sizeof *self + (size_t)settings.streams * settings.capacity * 4 * sizeof(double));
    return 1;
}

int open_sync(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"new", sync_new}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
