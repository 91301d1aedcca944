/* A small HTTP server on a libuv loop. Before a route sees a request, these are refused:
 * - whatever another site's page sends, but for a followed link;
 * - a POST, and on loopback any request, under a host name that is not this machine's own, for
 *   that is how a page reaches a private port by rebinding its own name. */
#pragma once

#include "common/base/error.h"
#include "common/base/span.h"

#include <uv.h>

enum { HTTP_BODY_LIMIT = 4096, HTTP_CONNECTION_LIMIT = 256, HTTP_IDLE_LIMIT_S = 30 };

typedef enum HttpStatus {
  HTTP_OK = 200,
  HTTP_CREATED = 201,
  HTTP_ACCEPTED = 202,
  HTTP_NO_CONTENT = 204,
  HTTP_NOT_MODIFIED = 304,
  HTTP_BAD_REQUEST = 400,
  HTTP_UNAUTHORIZED = 401,
  HTTP_FORBIDDEN = 403,
  HTTP_NOT_FOUND = 404,
  HTTP_WRONG_METHOD = 405,
  HTTP_CONFLICT = 409,
  HTTP_GONE = 410,
  HTTP_TOO_LARGE = 413,
  HTTP_TOO_MANY = 429,
  HTTP_UNAVAILABLE = 503,
  HTTP_NO_SPACE = 507,
} HttpStatus;

#define HTTP_HTML "text/html; charset=utf-8"
#define HTTP_JSON "application/json"
#define HTTP_TEXT "text/plain; charset=utf-8"

typedef struct HttpServer HttpServer;

/* A body that went to a file. The file is deleted after the request, unless the route moves it. */
typedef struct HttpUpload {
  const char *path;
  int64_t bytes; /* as sent: past the limit, the file lacks the rest */
  int failure;   /* the errno of a write that failed, or 0 */
} HttpUpload;

/* Valid during the route's call. */
typedef struct HttpRequest {
  const char *path; /* decoded, without the query */
  bool post;        /* otherwise GET or HEAD */
  Span body;
  const HttpUpload *upload; /* in place of the body, after http_receive_file() */
  bool has_waited;          /* this is the call after http_wait() */
} HttpRequest;

/* A request that gets neither http_reply() nor http_wait() is answered "not found". */
typedef void HttpRoute(void *context, HttpRequest *request);

/* A NULL `address` is loopback; port 0 picks a free one. The server keeps the loop running. */
HttpServer *http_open(uv_loop_t *loop, const char *address, int port, HttpRoute *route,
                      void *context, Error *error);

/* Also serves requests for this host name, which a proxy passes on. It outlives the server. */
void http_allow_name(HttpServer *server, const char *name);

/* `screen` then sees each POST before its body is read. It may answer it, call http_receive_file(),
 * or leave it to the route. */
void http_screen_posts(HttpServer *server, HttpRoute *screen);

/* Within a screen: streams the body into a new file in `folder`, and then calls the route. `sender`
 * is any number, by which http_count_uploads() counts the bodies that are still arriving. */
void http_receive_file(HttpRequest *request, const char *folder, int64_t limit, int64_t sender);
size_t http_count_uploads(const HttpServer *server, int64_t sender);

/* "http://127.0.0.1:8080/" */
const char *http_url(const HttpServer *server);

/* Not from within a route. The memory goes once the loop has run again. */
void http_close(HttpServer *server);

/* NULL if absent. */
const char *http_query(const HttpRequest *request, const char *key);
const char *http_header(const HttpRequest *request, const char *name);

/* 0 if it is absent or no whole number. */
int64_t http_query_integer(const HttpRequest *request, const char *key);

/* The body is copied. A page may use inline scripts and styles, and fetch from this server. */
void http_reply(HttpRequest *request, HttpStatus status, const char *type, Span body);
/* Adds a header to the reply that follows. Neither string may hold a line end. */
void http_add_header(HttpRequest *request, const char *name, const char *value);
void http_refuse(HttpRequest *request, HttpStatus status, const char *reason);

/* Puts the answer off: the route is called again after http_wake(), or within a second. */
void http_wait(HttpRequest *request);
/* Cheap, and calls no route before it returns. */
void http_wake(HttpServer *server);
