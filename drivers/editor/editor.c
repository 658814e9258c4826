#include "editor/editor.h"

#include <errno.h>
#include <histedit.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wchar.h>

enum { HISTORY_LINES = 2000, OURS = 0, THEIRS = 1 };

struct tec_editor {
    pthread_t thread;
    int sockets[2];
    bool pasting, dropped;
    char history_path[PATH_MAX], prompt[64], packet[TEC_EDITOR_PACKET + 1];
};

static tec_editor *editor_of(EditLine *line) {
    void *editor = nullptr;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

/* Waits for a packet, and returns its kind; 0 at the end. */
static char receive(tec_editor *editor) {
    const ssize_t size = recv(editor->sockets[OURS], editor->packet, TEC_EDITOR_PACKET, 0);
    editor->packet[size > 0 ? size : 0] = '\0';
    return editor->packet[0];
}

static void tell(tec_editor *editor, char kind, const char *text, size_t size) {
    const bool fits = size < TEC_EDITOR_PACKET;
    editor->packet[0] = (char)(fits ? kind : 'O');
    memcpy(editor->packet + 1, text, fits ? size : 0);
    send(editor->sockets[OURS], editor->packet, fits ? size + 1 : 1, MSG_NOSIGNAL);
}

static void show(const char *text) {
    fputs(text, stdout);
    fflush(stdout);
}

/* Acts on a packet that comes while a line is being typed. False if that ends the line. */
static bool obey(EditLine *line, char kind) {
    tec_editor *editor = editor_of(line);
    if (kind == 'S') {
        show("\r\033[K");
        show(editor->packet + 1);
        el_set(line, EL_REFRESH);
    }
    editor->dropped |= kind == 'X' || kind == 0;
    return !editor->dropped;
}

static int read_key(EditLine *line, wchar_t *key) {
    tec_editor *editor = editor_of(line);
    mbstate_t state = {};
    while (!editor->dropped) {
        struct pollfd sources[] = {{.fd = editor->sockets[OURS], .events = POLLIN},
                                   {.fd = STDIN_FILENO, .events = POLLIN}};
        char byte;
        if (poll(sources, TEC_COUNT(sources), -1) < 0)
            continue;
        if (sources[0].revents) {
            obey(line, receive(editor));
            continue;
        }
        if (read(STDIN_FILENO, &byte, 1) != 1)
            break;
        const size_t taken = mbrtowc(key, &byte, 1, &state);
        if (taken <= 1)
            return 1;
        if (taken == (size_t)-1)
            state = (mbstate_t){};
    }
    return 0;
}

static unsigned char complete(EditLine *line, int) {
    tec_editor *editor = editor_of(line);
    const LineInfo *typed = el_line(line);
    const size_t size = typed->cursor - typed->buffer;
    if (editor->pasting || strspn(typed->buffer, " \t") >= size || size >= TEC_EDITOR_PACKET) {
        el_insertstr(line, "\t");
        return CC_REFRESH;
    }
    tell(editor, 'T', typed->buffer, size);
    for (char kind = receive(editor); kind != 'T'; kind = receive(editor))
        if (!obey(line, kind))
            return CC_NORM;
    char *listing = strchrnul(editor->packet, '\n');
    if (*listing)
        *listing++ = '\0';
    el_insertstr(line, editor->packet + 1);
    if (!*listing)
        return CC_REFRESH;
    show("\n");
    show(listing);
    return CC_REDISPLAY;
}

static unsigned char begin_paste(EditLine *line, int) {
    editor_of(line)->pasting = true;
    return CC_NORM;
}

static unsigned char end_paste(EditLine *line, int) {
    editor_of(line)->pasting = false;
    return CC_NORM;
}

static char *prompt_of(EditLine *line) {
    return editor_of(line)->prompt;
}

static void configure(EditLine *line, tec_editor *editor, History *past) {
    static const char *const KEYS[][2] = {{"^I", "complete"},
                                          {"\033[200~", "begin-paste"},
                                          {"\033[201~", "end-paste"},
                                          {"^R", "em-inc-search-prev"},
                                          {"^W", "ed-delete-prev-word"},
                                          {"\033[3~", "ed-delete-next-char"},
                                          {"\033[1;5C", "em-next-word"},
                                          {"\033[1;5D", "ed-prev-word"}};
    el_set(line, EL_CLIENTDATA, editor);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_PROMPT, prompt_of);
    el_set(line, EL_HIST, history, past);
    el_wset(line, EL_GETCFN, read_key);
    /* The narrow form of this call leaks its copies of the names. */
    el_wset(line, EL_ADDFN, L"complete", L"Complete a name", complete);
    el_wset(line, EL_ADDFN, L"begin-paste", L"Take tabs as text", begin_paste);
    el_wset(line, EL_ADDFN, L"end-paste", L"Take tabs as keys", end_paste);
    for (int i = 0; i < TEC_COUNT(KEYS); i++)
        el_set(line, EL_BIND, KEYS[i][0], KEYS[i][1], nullptr);
}

static void read_line(EditLine *line, tec_editor *editor, History *past) {
    int count;
    HistEvent event;
    snprintf(editor->prompt, sizeof editor->prompt, "%.60s", editor->packet + 1);
    editor->dropped = false;
    el_resize(line);
    el_set(line, EL_PREP_TERM, 1); /* Before the prompt shows, or the terminal would echo a quick key. */
    show("\033[?2004h");           /* The terminal marks what is pasted. */
    const char *text = el_gets(line, &count);
    el_set(line, EL_PREP_TERM, 0);
    show("\033[?2004l");
    if (!text || editor->dropped) {
        show("\n");
        editor->pasting = false;
        tell(editor, editor->dropped ? 'X' : 'E', "", 0);
        return;
    }
    const size_t size = strcspn(text, "\n");
    tell(editor, 'L', text, size);
    if (size > 0 && size < TEC_EDITOR_PACKET) {
        editor->packet[size + 1] = '\0';
        history(past, &event, H_ENTER, editor->packet + 1);
        history(past, &event, H_SAVE, editor->history_path);
    }
}

static void *edit(void *argument) {
    tec_editor *editor = argument;
    /* For this thread alone. ssh often brings no locale, and Lua's patterns must not follow one. */
    const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    uselocale(utf8);
    HistEvent event;
    History *past = history_init();
    EditLine *line = el_init("tectum", stdin, stdout, stderr);
    if (past && line) {
        history(past, &event, H_SETSIZE, HISTORY_LINES);
        history(past, &event, H_SETUNIQUE, 1);
        history(past, &event, H_LOAD, editor->history_path);
        configure(line, editor, past);
        for (char kind = receive(editor); kind; kind = receive(editor))
            if (kind == 'P')
                read_line(line, editor, past);
            else if (kind == 'S')
                show(editor->packet + 1);
    }
    shutdown(editor->sockets[OURS], SHUT_RDWR);
    el_end(line);
    if (past)
        history_end(past);
    uselocale(LC_GLOBAL_LOCALE);
    if (utf8)
        freelocale(utf8);
    return nullptr;
}

static void release(tec_editor *editor) {
    close(editor->sockets[OURS]);
    close(editor->sockets[THEIRS]);
    free(editor);
}

static tec_status open_editor(tec_editor **opened, const char *history_path, int *socket, tec_error *err) {
    tec_editor *editor = calloc(1, sizeof *editor);
    if (!editor || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, editor->sockets) != 0) {
        free(editor);
        return tec_fail(err, TEC_EIO, "cannot start the line editor: %s", strerror(errno));
    }
    snprintf(editor->history_path, sizeof editor->history_path, "%s", history_path);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); /* Signals are for the interpreter's thread. */
    const int problem = pthread_create(&editor->thread, nullptr, edit, editor);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (problem) {
        release(editor);
        return tec_fail(err, TEC_EIO, "cannot start the line editor: %s", strerror(problem));
    }
    *opened = editor;
    *socket = editor->sockets[THEIRS];
    return TEC_OK;
}

static void close_editor(tec_editor *editor) {
    shutdown(editor->sockets[THEIRS], SHUT_RDWR);
    pthread_join(editor->thread, nullptr);
    release(editor);
}

const tec_editor_driver tec_editor_library = {.open = open_editor, .close = close_editor};
