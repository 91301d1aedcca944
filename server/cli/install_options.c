#include "server/cli/install_options.h"

const Option install_options[] = {
    {"share", 0, OPTION_LIST, offsetof(InstallSettings, shared), "PATH",
     "let every entry read this file or folder", 0, 0},
    {"no-confine", 0, OPTION_FLAG, offsetof(InstallSettings, no_confine), NULL,
     "run entries and their install steps with all your rights", 0, 0},
    {"install-time", 0, OPTION_NUMBER, offsetof(InstallSettings, time_s), "SECONDS",
     "the limit for an entry's install step (default: 600)", 0.001, 1e6},
    {0},
};

InstallOptions install_options_settle(const InstallSettings *settings, const JobOptions *job) {
  return (InstallOptions){.confined = !settings->no_confine,
                          .shared = settings->shared,
                          .time_s = settings->time_s ? settings->time_s : DEFAULT_INSTALL_S,
                          .jobs = job->jobs ? job->jobs : 1,
                          .limits = job->launch.limits};
}

InstallOptions install_options_unconfined(const JobOptions *job) {
  return install_options_settle(&(InstallSettings){.no_confine = true}, job);
}
