#include "server/web/viewer/trial_catalog.h"

#include "common/base/alloc.h"
#include "server/support/json_writer.h"
#include "server/web/viewer/listing.h"
#include "server/web/viewer/page.h"
#include "server/web/viewer/shown_files.h"

#include <inttypes.h>
#include <sys/queue.h>

typedef struct Entry {
  TAILQ_ENTRY(Entry) link;
  TrialCatalog *catalog;
  int id;
  char *path;  /* of a file, whose lines are read when a page asks */
  bool unread; /* a file of which only the header is listed so far */
  Listing listing;
  Text lines;
  bool observed; /* its stream is open */
  bool live;     /* more lines will come */
} Entry;

struct TrialCatalog {
  HttpServer *server;
  TAILQ_HEAD(, Entry) entries;
  Entry *next_unread; /* a file; none before it is unread */
  int last_id;
  uint64_t session, revision;
  size_t observed_count, finished_count, bytes;
  bool driving;
};

TrialCatalog *trial_catalog_create(HttpServer *server) {
  TrialCatalog *catalog = NEW(TrialCatalog, 1);
  catalog->server = server;
  catalog->session = uv_hrtime();
  TAILQ_INIT(&catalog->entries);
  return catalog;
}

static void unload(Entry *entry) {
  entry->catalog->bytes -= entry->lines.length;
  text_free(&entry->lines);
}

static void remove_entry(TrialCatalog *catalog, Entry *entry) {
  TAILQ_REMOVE(&catalog->entries, entry, link);
  catalog->revision++;
  unload(entry);
  listing_free(&entry->listing);
  free(entry->path);
  free(entry);
}

void trial_catalog_free(TrialCatalog *catalog) {
  for (Entry *entry = TAILQ_FIRST(&catalog->entries), *next; entry; entry = next) {
    next = TAILQ_NEXT(entry, link);
    remove_entry(catalog, entry);
  }
  free(catalog);
}

static bool has_room(const TrialCatalog *catalog, size_t bytes) {
  return catalog->bytes + bytes <= CATALOG_MEMORY_LIMIT &&
         catalog->finished_count <= CATALOG_FINISHED_LIMIT;
}

static bool make_room(TrialCatalog *catalog, size_t bytes) {
  for (Entry *entry = TAILQ_FIRST(&catalog->entries), *next; entry && !has_room(catalog, bytes);
       entry = next) {
    next = TAILQ_NEXT(entry, link);
    if (entry->path) {
      unload(entry);
    } else if (!entry->observed) {
      catalog->finished_count--;
      remove_entry(catalog, entry);
    }
  }
  return has_room(catalog, bytes);
}

static Entry *add_entry(TrialCatalog *catalog) {
  Entry *entry = NEW(Entry, 1);
  *entry = (Entry){.catalog = catalog, .id = ++catalog->last_id};
  TAILQ_INSERT_TAIL(&catalog->entries, entry, link);
  catalog->revision++;
  return entry;
}

/* The first file is read whole, so that there is sure to be something to show. So is one whose
 * start makes no sense, to find the cause. */
static bool add_file(void *context, const char *path, bool is_first, Error *error) {
  TrialCatalog *catalog = context;
  Recording recording = {0};
  bool unread = !is_first && recording_read_header(&recording, path, error);
  if (!unread)
    recording_free(&recording);
  bool sound = unread || shown_file_read(&recording, path, error);
  if (sound) {
    Entry *entry = add_entry(catalog);
    entry->path = alloc_string(path);
    entry->unread = unread;
    listing_add_lines(&entry->listing, text_span(&recording.lines));
    if (unread && !catalog->next_unread)
      catalog->next_unread = entry;
  }
  recording_free(&recording);
  return sound;
}

bool trial_catalog_add_files(TrialCatalog *catalog, const StringList *paths, Error *error) {
  return shown_files_add(paths, add_file, catalog, error);
}

bool trial_catalog_read_next_file(TrialCatalog *catalog) {
  Entry *entry = catalog->next_unread;
  if (!entry)
    return false;
  do
    catalog->next_unread = TAILQ_NEXT(catalog->next_unread, link);
  while (catalog->next_unread && !catalog->next_unread->unread);
  Recording recording;
  Error error;
  if (shown_file_read(&recording, entry->path, &error)) {
    entry->unread = false;
    listing_free(&entry->listing);
    listing_add_lines(&entry->listing, text_span(&recording.lines));
    catalog->revision++;
  } else {
    shown_file_leave_out(&error);
    remove_entry(catalog, entry);
  }
  recording_free(&recording);
  return true;
}

static bool add_lines(void *stream, Span fresh) {
  Entry *entry = stream;
  TrialCatalog *catalog = entry->catalog;
  entry->live = entry->live && make_room(catalog, fresh.length);
  if (entry->live) {
    text_add_span(&entry->lines, fresh);
    catalog->bytes += fresh.length;
  }
  catalog->revision += listing_add_lines(&entry->listing, fresh);
  http_wake(catalog->server);
  return entry->live;
}

static void *open_stream(void *context, Span lines) {
  TrialCatalog *catalog = context;
  if (catalog->observed_count == CATALOG_LIVE_LIMIT)
    return NULL;
  Entry *entry = add_entry(catalog);
  entry->live = entry->observed = true;
  catalog->observed_count++;
  add_lines(entry, lines);
  return entry;
}

static void close_stream(void *stream) {
  Entry *entry = stream;
  TrialCatalog *catalog = entry->catalog;
  entry->live = entry->observed = false;
  catalog->observed_count--;
  catalog->finished_count++;
  catalog->revision++;
  make_room(catalog, 0);
  http_wake(catalog->server);
}

TranscriptSink trial_catalog_sink(TrialCatalog *catalog) {
  return (TranscriptSink){open_stream, add_lines, close_stream, catalog};
}

bool trial_catalog_has_shown_any(const TrialCatalog *catalog) {
  return catalog->last_id > 0;
}

int trial_catalog_watch(TrialCatalog *catalog, Trial *trial) {
  if (catalog->observed_count == CATALOG_LIVE_LIMIT)
    return 0;
  const Entry *entry = transcript_stream(trial, trial_catalog_sink(catalog));
  return entry ? entry->id : 0;
}

static Entry *find_entry(const TrialCatalog *catalog, int64_t id) {
  Entry *entry = TAILQ_FIRST(&catalog->entries);
  while (entry && entry->id != id)
    entry = TAILQ_NEXT(entry, link);
  return entry;
}

const char *trial_catalog_path(const TrialCatalog *catalog, int id) {
  const Entry *entry = find_entry(catalog, id);
  return entry ? entry->path : NULL;
}

void trial_catalog_offer_driving(TrialCatalog *catalog, bool offered) {
  catalog->driving = offered;
  catalog->revision++;
}

static void write_entry(const Entry *entry, Text *out) {
  json_begin_object(out, NULL);
  json_write_integer(out, "id", entry->id);
  if (entry->live)
    json_write_bool(out, "live", true);
  if (entry->unread)
    json_write_bool(out, "unread", true);
  listing_write(&entry->listing, entry->path, out);
  json_end_object(out);
}

static void send_list(const TrialCatalog *catalog, HttpRequest *request) {
  Text list = {0};
  text_format(&list, "{\"session\":\"%" PRIu64 "\",\"revision\":%" PRIu64, catalog->session,
              catalog->revision);
  if (http_query_integer(request, "session") != (int64_t)catalog->session ||
      http_query_integer(request, "revision") != (int64_t)catalog->revision) {
    text_format(&list, ",\"drive\":%s,\"trials\":[", catalog->driving ? "true" : "false");
    for (const Entry *entry = TAILQ_FIRST(&catalog->entries); entry;
         entry = TAILQ_NEXT(entry, link))
      write_entry(entry, &list);
    text_add_char(&list, ']');
  }
  text_add_char(&list, '}');
  http_reply(request, HTTP_OK, HTTP_JSON, text_span(&list));
  text_free(&list);
}

static bool load_file(Entry *entry, Error *error) {
  Recording recording;
  bool sound = recording_read_sound(&recording, entry->path, error);
  if (sound) {
    make_room(entry->catalog, recording.lines.length);
    entry->catalog->bytes += recording.lines.length;
    entry->lines = recording.lines;
    recording.lines = (Text){0};
  }
  recording_free(&recording);
  return sound;
}

static void send_lines(Entry *entry, HttpRequest *request) {
  Error error;
  int64_t from = http_query_integer(request, "from");
  if (!entry) {
    http_refuse(request, HTTP_NOT_FOUND, "The server no longer has this trial.");
  } else if (entry->path && !entry->lines.length && !load_file(entry, &error)) {
    http_refuse(request, HTTP_NOT_FOUND, error.message);
  } else if (from >= 0 && (size_t)from < entry->lines.length) {
    size_t length = entry->lines.length - (size_t)from;
    Span piece = {entry->lines.data + from,
                  length < CATALOG_PIECE_LIMIT ? length : CATALOG_PIECE_LIMIT};
    http_reply(request, HTTP_OK, HTTP_TEXT, piece);
  } else if (entry->live && !request->has_waited) {
    http_wait(request);
  } else {
    http_reply(request, entry->live ? HTTP_OK : HTTP_NO_CONTENT, HTTP_TEXT, span_of(""));
  }
}

bool trial_catalog_route(TrialCatalog *catalog, HttpRequest *request, const char *path) {
  Span rest = span_of(path);
  Span folder;
  int64_t id = 0;
  if (!*path) {
    Text page = {0};
    page_add(&page);
    http_reply(request, HTTP_OK, HTTP_HTML, text_span(&page));
    text_free(&page);
  } else if (!strcmp(path, "trials")) {
    send_list(catalog, request);
  } else if (span_cut(&rest, '/', &folder) && span_is(folder, "trials") &&
             span_integer(&rest, &id)) {
    send_lines(find_entry(catalog, id), request);
  } else {
    return false;
  }
  return true;
}
