#include "server/process/entries/sandbox.h"

#include "common/base/alloc.h"
#include "server/support/file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char *const system_paths[] = {"/usr",   "/bin",    "/sbin", "/lib",      "/lib32",
                                           "/lib64", "/libx32", "/etc",  "/nix/store"};

/* The rest of the environment may hold the organiser's credentials. */
static const char *const passed_variables[] = {
    "PATH",         "HOME",         "LANG",          "LC_ALL",        "TZ",
    "JAVA_HOME",    "VIRTUAL_ENV",  "PYENV_VERSION", "RBENV_VERSION", "LD_LIBRARY_PATH",
    "ASAN_OPTIONS", "UBSAN_OPTIONS"};

/* A sandbox has the organiser's rights to files, which may be root's. */
static WalkStep hide_if_private(void *visible, const char *path, const struct stat *status) {
  if (status->st_mode & S_IROTH)
    return WALK_ON;
  if (!access(path, R_OK))
    mounts_add(visible, MOUNT_HIDDEN, path, NULL);
  return WALK_AROUND;
}

/* A virtual environment's python is a link into another toolchain, which need not be on the PATH.
 * Without it the search of the PATH would go on, and find another Python. */
static void show_base_python(Mounts *visible, const char *folder) {
  char *settings = alloc_format("%s/../pyvenv.cfg", folder);
  char *python = alloc_format("%s/python3", folder);
  char *real = path_resolve(python);
  char *base = file_folder(real);
  if (file_is_regular(settings) && !strcmp(basename(base), "bin")) {
    if (!mounts_shows(visible, base))
      mounts_show_toolchain(visible, base);
    mounts_lead_to(visible, python);
  }
  free(base);
  free(real);
  free(python);
  free(settings);
}

static void show_toolchains(Mounts *visible) {
  char *copy = alloc_string(getenv("PATH") ? getenv("PATH") : "");
  char *rest = copy;
  for (const char *folder; (folder = strsep(&rest, ":"));) {
    char *real = *folder == '/' ? realpath(folder, NULL) : NULL;
    if (real && !mounts_shows(visible, real) && path_name_is_among(basename(folder), "bin shims"))
      mounts_show_toolchain(visible, folder);
    else if (real)
      mounts_lead_to(visible, folder);
    if (real)
      show_base_python(visible, real);
    free(real);
  }
  free(copy);
}

static void show_own_program(Mounts *visible, const char *name) {
  char *path = file_beside_program(name);
  mounts_show(visible, path);
  free(path);
}

bool sandbox_init(Sandbox *sandbox, const StringList *shared, int64_t scratch_mb, Error *error) {
  *sandbox = (Sandbox){.scratch_bytes = (long long)scratch_mb << 20};
  Mounts *visible = &sandbox->visible;
  for (size_t i = 0; i < COUNT_OF(system_paths); i++)
    mounts_show(visible, system_paths[i]);
  mounts_add(visible, MOUNT_HIDDEN, "/usr/src", NULL);
  mounts_add(visible, MOUNT_HIDDEN, "/usr/local/src", NULL);
  path_walk("/etc", hide_if_private, visible);
  show_toolchains(visible);
  show_own_program(visible, "syrtis");
  show_own_program(visible, "syrtis-bot");
  show_own_program(visible, "syrtis-init");
  mounts_add(visible, MOUNT_SCRATCH, "/tmp", NULL);
  mounts_add(visible, MOUNT_SCRATCH, "/dev/shm", NULL);
  char *home = getenv("HOME") ? realpath(getenv("HOME"), NULL) : NULL;
  if (home) {
    mounts_lead_to(visible, getenv("HOME"));
    mounts_add(visible, MOUNT_SCRATCH, home, NULL);
  }
  free(home);
  for (size_t i = 0; i < shared->count; i++) {
    if (access(shared->items[i], R_OK))
      return FAIL(error, "--share %s: %s", shared->items[i], strerror(errno));
    mounts_show(visible, shared->items[i]);
  }
  return true;
}

void sandbox_free(Sandbox *sandbox) {
  mounts_free(&sandbox->visible);
}

static void hide_secrets(Mounts *visible, const Secrets *secrets) {
  Strings found = {0};
  for (size_t i = 0; i < visible->count; i++)
    if (visible->items[i].kind == MOUNT_SHOWN)
      secrets_under(secrets, visible->items[i].path, NULL, &found);
  for (size_t i = 0; i < found.count; i++)
    mounts_add(visible, MOUNT_HIDDEN, found.items[i], NULL);
  strings_free(&found);
}

void sandbox_add_command(const Sandbox *sandbox, const Mounts *own, const Secrets *secrets,
                         const char *folder, Strings *command) {
  /* Bubblewrap's own process 1 would show these arguments, and the arena's environment. */
  strings_add_words(
      command, "bwrap --unshare-all --unshare-user --disable-userns --cap-drop ALL "
               "--die-with-parent --new-session --as-pid-1 --clearenv --proc /proc --dev /dev");
  for (size_t i = 0; i < COUNT_OF(passed_variables); i++) {
    const char *value = getenv(passed_variables[i]);
    if (value) {
      strings_add(command, "--setenv");
      strings_add(command, passed_variables[i]);
      strings_add(command, value);
    }
  }
  Mounts visible = {0};
  mounts_add_all(&visible, &sandbox->visible);
  mounts_add_all(&visible, own);
  hide_secrets(&visible, secrets);
  mounts_add_arguments(&visible, sandbox->scratch_bytes, command);
  mounts_free(&visible);
  strings_add_words(command, "--remount-ro /dev --remount-ro / --chdir");
  strings_add(command, folder);
}

/* AppArmor lets bubblewrap make its namespaces, and then denies it the rights to set them up. */
static const char *remedy_for(const char *complaint) {
  if (strstr(complaint, "RTM_NEWADDR") || strstr(complaint, "setting up uid map"))
    return "That is how AppArmor denies a sandbox, as on Ubuntu 24.04; docs/install.md has the "
           "commands that allow it.";
  return "That needs bubblewrap 0.11, Linux 5.11 and unprivileged user namespaces; see "
         "docs/install.md.";
}

bool sandbox_check(const Sandbox *sandbox, const char *folder, bool is_required, Error *error) {
  Mounts own = {0};
  mounts_add(&own, MOUNT_FROZEN, ENTRY_MOUNT, folder);
  Strings words = {0};
  sandbox_add_command(sandbox, &own, &(Secrets){0}, ENTRY_MOUNT, &words);
  mounts_free(&own);
  strings_take(&words, file_beside_program("syrtis-init"));
  Text command = {0};
  for (size_t i = 0; i < words.count; i++) {
    text_add_shell_word(&command, words.items[i]);
    text_add_char(&command, ' ');
  }
  text_add(&command, ": 2>&1 >/dev/null </dev/null");
  char complaint[200] = "";
  FILE *pipe = popen(command.data, "re");
  if (pipe && fgets(complaint, sizeof complaint, pipe))
    complaint[strcspn(complaint, "\n")] = '\0';
  int status = pipe ? pclose(pipe) : -1;
  text_free(&command);
  strings_free(&words);
  return !status ||
         FAIL(error, "cannot confine the entries (%s). %s%s", complaint, remedy_for(complaint),
              is_required ? "" : " If you trust every entry, --no-confine does without.");
}
