/* What a team hands in, and what its bot leaves behind, as fuzz targets. */
#pragma once

#include "tests/fuzz/targets.h"

/* An archive's bytes; or, since checksums keep most changes out, the line "members" and then a line
 * for each member of a tar archive: a letter (file, directory, symbolic or hard link), its path,
 * and its contents or target. It aborts if anything is written outside the entry's folder. */
bool run_archive(Span input, Error *error);
void sample_archives(SampleSink *sink, void *context);

/* The output of a script that has failed. */
bool run_report(Span input, Error *error);
void sample_reports(SampleSink *sink, void *context);
