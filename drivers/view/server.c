/* HTTP, through libmicrohttpd. Each connection has a thread, so a stalled one holds up only itself. */
#include "base/base.h"
#include "exchange.h"
#include "page.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONNECTIONS = 64, SILENCE_LIMIT_S = 20 };

#define BOUNDARY "tectum-5f0c9a7e31d84b62a9e7c4d1"

static const char *const HEADERS[][2] = {
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
};

struct tec_view {
    struct MHD_Daemon *daemon;
    char token[TEC_VIEW_TOKEN_LENGTH];
    exchange exchange;
    pthread_mutex_t encoding;     /* Guards `encoded`. The owner never takes it. */
    struct MHD_Response *encoded; /* The latest snapshot, which all viewers share. */
};

typedef struct MHD_Connection connection;

/* ---- Replies ---- */

static struct MHD_Response *with_headers(struct MHD_Response *response, const char *type) {
    for (int i = 0; response && i < TEC_COUNT(HEADERS); i++)
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    if (response)
        MHD_add_response_header(response, "Content-Type", type);
    return response;
}

static enum MHD_Result reply_as(connection *client, unsigned status, const char *type, const char *text) {
    struct MHD_Response *response = with_headers(
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY), type);
    const enum MHD_Result result = MHD_queue_response(client, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result reply(connection *client, unsigned status, const char *text) {
    return reply_as(client, status, "text/plain; charset=utf-8", text);
}

/* ---- Guards ---- */

/* Another name that leads here is a web site's, rebound to this machine. Any port will do, as a forwarded one
 * has a number of its own. */
static bool is_loopback(const char *host) {
    static const char *const NAMES[] = {"127.0.0.1", "localhost", "[::1]"};
    for (int i = 0; i < TEC_COUNT(NAMES); i++) {
        if (strncasecmp(host, NAMES[i], strlen(NAMES[i])) != 0)
            continue;
        const char *port = host + strlen(NAMES[i]);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

static bool is_own_page(connection *client) {
    static const char SCHEME[] = "http://";
    const char *host = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Host");
    const char *origin = MHD_lookup_connection_value(client, MHD_HEADER_KIND, "Origin");
    return host && is_loopback(host) &&
           (!origin ||
            (strncmp(origin, SCHEME, strlen(SCHEME)) == 0 && strcasecmp(origin + strlen(SCHEME), host) == 0));
}

/* What follows "/TOKEN/"; nullptr without it. The time taken says nothing of where a wrong token differs. */
static const char *after_token(const tec_view *view, const char *path) {
    if (strlen(path) < TEC_VIEW_TOKEN_LENGTH + 2 || path[0] != '/' || path[TEC_VIEW_TOKEN_LENGTH + 1] != '/')
        return nullptr;
    int difference = 0;
    for (int i = 0; i < TEC_VIEW_TOKEN_LENGTH; i++)
        difference |= path[i + 1] ^ view->token[i];
    return difference ? nullptr : path + TEC_VIEW_TOKEN_LENGTH + 2;
}

/* ---- Requests ---- */

/* Nullptr if memory ran out. */
static struct MHD_Response *encode(snapshot *shot, uint64_t number) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        return nullptr;
    fprintf(out, "--" BOUNDARY "\r\nContent-Disposition: form-data; name=\"number\"\r\n\r\n%" PRIu64 "\r\n",
            number);
    const bool is_written = write_snapshot(out, shot, BOUNDARY);
    struct MHD_Response *response = fclose(out) == 0 && is_written
                                        ? MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_MUST_FREE)
                                        : nullptr;
    if (!response)
        free(bytes);
    return with_headers(response, "multipart/form-data; boundary=" BOUNDARY);
}

static enum MHD_Result send_frame(tec_view *view, connection *client) {
    /* A batch thread that wakes does not take the processor from the loop, which has just woken it. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){});
    const char *after = MHD_lookup_connection_value(client, MHD_GET_ARGUMENT_KIND, "after");
    if (!await_snapshot(&view->exchange, after ? strtoull(after, nullptr, 10) : 0))
        return reply(client, MHD_HTTP_NO_CONTENT, "");
    pthread_mutex_lock(&view->encoding);
    uint64_t number;
    snapshot *shot = take_snapshot(&view->exchange, &number);
    if (shot) {
        MHD_destroy_response(view->encoded); /* It lives on for those who are still being sent it. */
        view->encoded = encode(shot, number);
        free_snapshot(shot);
    }
    const enum MHD_Result result = MHD_queue_response(client, MHD_HTTP_OK, view->encoded);
    pthread_mutex_unlock(&view->encoding);
    return result;
}

typedef struct {
    tec_view_message command;
    size_t size; /* Of the whole body, even if it does not fit. */
} request;

static enum MHD_Result pass_command(tec_view *view, connection *client, request *asked) {
    if (asked->size >= TEC_VIEW_TEXT_SIZE)
        return reply(client, MHD_HTTP_CONTENT_TOO_LARGE, "view: the command is too long");
    switch (offer_command(&view->exchange, &asked->command)) {
    case COMMAND_ACCEPTED:
        return reply(client, MHD_HTTP_NO_CONTENT, "");
    case COMMAND_REFUSED:
        return reply(client, MHD_HTTP_BAD_REQUEST, asked->command.text);
    default:
        return reply(client, MHD_HTTP_SERVICE_UNAVAILABLE,
                     "The program is busy, and did not take the command.");
    }
}

static enum MHD_Result route(tec_view *view, connection *client, const char *method, const char *name,
                             request *asked) {
    const bool is_get = strcmp(method, "GET") == 0;
    const page_file *file = find_page_file(name);
    if (is_get && file)
        return reply_as(client, MHD_HTTP_OK, file->type, (const char *)file->text);
    if (is_get && strcmp(name, "frame") == 0)
        return send_frame(view, client);
    if (strcmp(method, "POST") == 0 && strcmp(name, "command") == 0)
        return pass_command(view, client, asked);
    return reply(client, MHD_HTTP_NOT_FOUND, "There is no such thing here.");
}

/* Called for the headers, for each piece of the body, and at its end. */
static enum MHD_Result on_request(void *view, connection *client, const char *path, const char *method,
                                  const char *, const char *piece, size_t *piece_size, void **state) {
    const char *name = after_token(view, path);
    if (!name || !is_own_page(client))
        return reply(client, MHD_HTTP_FORBIDDEN, "Open the whole address that tectum printed, on 127.0.0.1.");
    request *asked = *state;
    if (!asked) {
        *state = calloc(1, sizeof *asked);
        return *state ? MHD_YES : MHD_NO;
    }
    if (*piece_size == 0)
        return route(view, client, method, name, asked);
    if (asked->size + *piece_size < TEC_VIEW_TEXT_SIZE)
        memcpy(asked->command.text + asked->size, piece, *piece_size);
    asked->size += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void on_completion(void *, connection *, void **state, enum MHD_RequestTerminationCode) {
    free(*state);
    *state = nullptr;
}

/* ---- The driver ---- */

static struct MHD_Daemon *start_daemon(tec_view *view, int port) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    sigset_t all, before; /* Signals are for the script's thread. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_USE_ITC, port,
        nullptr, nullptr, on_request, view, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_LIMIT_S,
        MHD_OPTION_NOTIFY_COMPLETED, on_completion, nullptr, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return daemon;
}

static tec_status open_view(tec_view **opened, int port, const char *token, tec_error *err) {
    if (strlen(token) != TEC_VIEW_TOKEN_LENGTH)
        return tec_fail(err, TEC_EINVAL, "view: the token must have %d characters", TEC_VIEW_TOKEN_LENGTH);
    tec_view *view = malloc(sizeof *view);
    if (!view)
        return tec_fail(err, TEC_ENOMEM, "view: out of memory");
    *view = (tec_view){.exchange = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER},
                       .encoding = PTHREAD_MUTEX_INITIALIZER};
    memcpy(view->token, token, sizeof view->token);
    view->daemon = start_daemon(view, port);
    if (!view->daemon) {
        tec_fail(err, TEC_EIO, "view: cannot listen on port %d: %s; choose another", port, strerror(errno));
        free(view);
        return err->status;
    }
    *opened = view;
    return TEC_OK;
}

static int port_of(const tec_view *view) {
    return MHD_get_daemon_info(view->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

static bool is_wanted(tec_view *view) {
    return view->exchange.waiting > 0;
}

static tec_status publish(tec_view *view, const tec_view_part *parts, int count, tec_error *err) {
    snapshot *shot;
    if (copy_snapshot(&shot, parts, count, err) != TEC_OK)
        return err->status;
    put_snapshot(&view->exchange, shot);
    return TEC_OK;
}

static bool take(tec_view *view, tec_view_message *command) {
    return take_command(&view->exchange, command);
}

static void answer(tec_view *view, const char *refusal) {
    answer_command(&view->exchange, refusal);
}

static void close_view(tec_view *view) {
    close_exchange(&view->exchange);
    MHD_stop_daemon(view->daemon);
    MHD_destroy_response(view->encoded);
    free_snapshot(view->exchange.fresh);
    free(view);
}

const tec_view_driver tec_live_view = {open_view, port_of, is_wanted, publish, take, answer, close_view};
