/* tectum.core.media: picture and video files. FFmpeg loads at the first call. */
#include "media/media.h"
#include "binding.h"

/* Shared by all Lua states: a handle's destructor has none to ask. */
static const tec_media_driver *_Atomic driver;

static const tec_media_driver *load_media(lua_State *L) {
    if (!driver)
        driver = load_driver(L, "media", "tec_media");
    return driver;
}

/* ---- Reading ---- */

static void destroy_reader(void *reader) {
    driver->close_reader(reader);
}

static int reader_read(lua_State *L);
static int reader_info(lua_State *L);
static const luaL_Reg READER_METHODS[] = {{"read", reader_read}, {"info", reader_info}, {nullptr, nullptr}};
static const handle_type READER = {"tectum.MediaReader", READER_METHODS, destroy_reader};

static void **push_reader(lua_State *L, const char *path) {
    void **handle = push_handle(L, &READER);
    tec_reader *reader;
    tec_error err;
    check_status(L, load_media(L)->open_reader(&reader, path, &err), &err);
    *handle = reader;
    return handle;
}

/* open(path): a reader. */
static int media_open(lua_State *L) {
    push_reader(L, check_text(L, 1, "the path"));
    account_memory(L, 1 << 20); /* A decoder holds at least this, and a descriptor. */
    return 1;
}

/* reader:read(): the next image and its time in seconds, or nil at the end. */
static int reader_read(lua_State *L) {
    tec_reader *reader = check_handle(L, 1, &READER);
    tec_media_frame frame;
    tec_error err;
    check_status(L, driver->next_frame(reader, &frame, &err), &err);
    if (frame.ended) {
        lua_pushnil(L);
        return 1;
    }
    tec_image *image = push_image(L, frame.width, frame.height, frame.channels);
    /* Allocating runs finalizers, and one of those may have closed the reader. */
    check_status(L, driver->copy_frame(check_handle(L, 1, &READER), image, &err), &err);
    lua_pushnumber(L, frame.time_s);
    return 2;
}

/* reader:info(): { still, fps?, frames? } */
static int reader_info(lua_State *L) {
    const tec_reader *reader = check_handle(L, 1, &READER);
    const tec_media_info info = driver->reader_info(reader);
    lua_newtable(L);
    set_boolean(L, "still", info.still);
    if (info.fps > 0)
        set_number(L, "fps", info.fps);
    if (info.frames > 0)
        set_integer(L, "frames", info.frames);
    return 1;
}

/* Frames are counted by decoding them: a seek would land on a time, not on an index. */
static tec_status skip_to(tec_reader *reader, const char *path, int index, tec_media_frame *frame,
                          tec_error *err) {
    for (int count = 0; count <= index; count++) {
        if (driver->next_frame(reader, frame, err) != TEC_OK)
            return err->status;
        if (frame->ended)
            return tec_fail(err, TEC_EIO, "cannot read frame %d of '%s': its last frame is %d", index, path,
                            count - 1);
    }
    return TEC_OK;
}

/* read_image(path, frame_index?) */
static int media_read_image(lua_State *L) {
    const char *path = check_text(L, 1, "the path");
    const int index = lua_isnoneornil(L, 2) ? 0 : (int)check_integer(L, 2, "frame", 0, 1000000000);
    void **handle = push_reader(L, path);
    tec_media_frame frame = {};
    tec_error err;
    tec_status status = skip_to(*handle, path, index, &frame, &err);
    if (status == TEC_OK)
        status = driver->copy_frame(*handle, push_image(L, frame.width, frame.height, frame.channels), &err);
    destroy_reader(*handle);
    *handle = nullptr;
    check_status(L, status, &err);
    return 1;
}

/* ---- Writing pictures ---- */

/* write_image(path, image) */
static int media_write_image(lua_State *L) {
    const char *path = check_text(L, 1, "the path");
    const tec_image *image = check_image(L, 2, "the picture");
    tec_error err;
    check_status(L, load_media(L)->write_image(path, image, &err), &err);
    return 0;
}

/* write_gray16(path, map, low, high) */
static int media_write_gray16(lua_State *L) {
    const char *path = check_text(L, 1, "the path");
    const tec_map *map = check_map(L, 2, "the picture");
    const double low = check_number(L, 3, "the range's low end");
    const double high = check_number(L, 4, "the range's high end");
    tec_error err;
    check_status(L, load_media(L)->write_gray16(path, map, low, high, &err), &err);
    return 0;
}

/* ---- Writing video ---- */

/* Closing completes the file too; only `finish` reports a failure. */
static void destroy_writer(void *video) {
    tec_error ignored;
    driver->finish_video(video, &ignored);
}

static int writer_write(lua_State *L);
static int writer_finish(lua_State *L);
static const luaL_Reg WRITER_METHODS[] = {
    {"write", writer_write}, {"finish", writer_finish}, {nullptr, nullptr}};
static const handle_type WRITER = {"tectum.VideoWriter", WRITER_METHODS, destroy_writer};

/* create_video(path, { fps }): a writer. */
static int media_create_video(lua_State *L) {
    const char *path = check_text(L, 1, "the path");
    const double fps = number_field(L, 2, "fps");
    if (fps < 0.001)
        raise_usage(L, "fps must be at least 0.001, not %g", fps);
    void **handle = push_handle(L, &WRITER);
    tec_video *video;
    tec_error err;
    check_status(L, load_media(L)->create_video(&video, path, fps, &err), &err);
    *handle = video;
    return 1;
}

/* writer:write(image, time_s) */
static int writer_write(lua_State *L) {
    tec_video *video = check_handle(L, 1, &WRITER);
    const tec_image *image = check_image(L, 2, "write: the frame");
    const double time_s = check_number(L, 3, "write: the time");
    tec_error err;
    check_status(L, driver->write_frame(video, image, time_s, &err), &err);
    return 0;
}

/* writer:finish(): completes the file and closes the writer. */
static int writer_finish(lua_State *L) {
    tec_video *video = check_handle(L, 1, &WRITER);
    *(void **)lua_touserdata(L, 1) = nullptr;
    tec_error err;
    check_status(L, driver->finish_video(video, &err), &err);
    return 0;
}

int open_media(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"open", media_open},
                                         {"read_image", media_read_image},
                                         {"write_image", media_write_image},
                                         {"write_gray16", media_write_gray16},
                                         {"create_video", media_create_video},
                                         {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
