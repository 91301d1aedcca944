/* The options of commands that install and confine entries. */
#pragma once

#include "server/contest/job.h"
#include "server/process/entries/installer.h"

/* All zeros are the defaults. */
typedef struct InstallSettings {
  StringList shared;
  bool no_confine;
  double time_s;
} InstallSettings;

extern const Option install_options[];

/* But for the folder and the secrets. `job` is settled. */
InstallOptions install_options_settle(const InstallSettings *settings, const JobOptions *job);
/* The same for a command that has none of these options, and plays the user's own bots. */
InstallOptions install_options_unconfined(const JobOptions *job);
