/* tectum.core.npy: maps in .npy files. */
#include "npy/npy.h"
#include "binding.h"

#include <errno.h>
#include <string.h>

static void close_file(void *file) {
    fclose(file);
}

static const luaL_Reg NO_METHODS[] = {{nullptr, nullptr}};
static const handle_type OPEN_FILE = {"tectum.NpyFile", NO_METHODS, close_file};

/* read(path): a map. */
static int npy_read(lua_State *L) {
    const char *path = check_text(L, 1, "map: the path");
    void **file = push_handle(L, &OPEN_FILE);
    tec_error err;
    *file = fopen(path, "rbe");
    if (!*file) {
        tec_fail(&err, TEC_EIO, "cannot read '%.800s': %s", path, strerror(errno));
        raise_error(L, &err);
    }
    tec_npy_header header;
    tec_status status = tec_npy_read_header(&header, *file, path, &err);
    if (status == TEC_OK)
        status = tec_npy_read_values(push_map(L, header.width, header.height), &header, *file, path, &err);
    close_file(*file);
    *file = nullptr;
    check_status(L, status, &err);
    return 1;
}

/* write(path, map) */
static int npy_write(lua_State *L) {
    const char *path = check_text(L, 1, "save: the path");
    tec_error err;
    check_status(L, tec_npy_save(path, check_map(L, 2, "save: the map"), &err), &err);
    return 0;
}

int open_npy(lua_State *L) {
    static const luaL_Reg FUNCTIONS[] = {{"read", npy_read}, {"write", npy_write}, {nullptr, nullptr}};
    luaL_newlib(L, FUNCTIONS);
    return 1;
}
