/* Messages that begin with the program's name: <err.h>, <error.h> and <syslog.h>. */

#include <err.h>
#include <errno.h>
#include <error.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "stdio/print.h"
#include "stdlib/arguments.h"
#include "stdlib/errors.h"

char *program_invocation_name, *program_invocation_short_name, *__progname;

/* The back end calls this before the constructors of a program that names one of the three. */
void __topdeck_fetch_program_name(void) {
  if (program_invocation_name) return;
  program_invocation_name = __topdeck_arguments()[0];
  program_invocation_short_name = __progname = basename(program_invocation_name);
}

static void print_program_name(char *const *name, const char *after) {
  __topdeck_fetch_program_name();
  __topdeck_print_to_stream(stderr);
  __topdeck_print_string(*name);
  __topdeck_print_string(after);
  __topdeck_print_end();
}

/* `cause` may be null, and so may the format. */
static void print_message(const char *format, va_list arguments, const char *cause) {
  if (format) vfprintf(stderr, format, arguments);
  if (format && cause) fputs(": ", stderr);
  if (cause) fputs(cause, stderr);
  fputc('\n', stderr);
}

void vwarn(const char *format, va_list arguments) {
  const char *cause = error_text(errno);
  print_program_name(&program_invocation_short_name, ": ");
  print_message(format, arguments, cause);
}

void vwarnx(const char *format, va_list arguments) {
  print_program_name(&program_invocation_short_name, ": ");
  print_message(format, arguments, NULL);
}

void verr(int status, const char *format, va_list arguments) { vwarn(format, arguments), exit(status); }
void verrx(int status, const char *format, va_list arguments) { vwarnx(format, arguments), exit(status); }

#define CALL_WITH_ARGUMENTS(function, ...) \
  va_list arguments;                       \
  va_start(arguments, format);             \
  function(__VA_ARGS__, arguments);        \
  va_end(arguments)

void warn(const char *format, ...) { CALL_WITH_ARGUMENTS(vwarn, format); }
void warnx(const char *format, ...) { CALL_WITH_ARGUMENTS(vwarnx, format); }
void err(int status, const char *format, ...) { CALL_WITH_ARGUMENTS(verr, status, format); }
void errx(int status, const char *format, ...) { CALL_WITH_ARGUMENTS(verrx, status, format); }

unsigned error_message_count;
void (*error_print_progname)(void);

static void report_error(int status, int cause, const char *file, unsigned line, const char *format,
                         va_list arguments) {
  fflush(stdout);
  if (error_print_progname) error_print_progname();
  else print_program_name(&program_invocation_name, file ? ":" : ": ");
  if (file) fprintf(stderr, "%s:%u: ", file, line);
  print_message(format, arguments, cause ? error_text(cause) : NULL);
  error_message_count++;
  if (status) exit(status);
}

void error(int status, int cause, const char *format, ...) {
  CALL_WITH_ARGUMENTS(report_error, status, cause, NULL, 0, format);
}

void error_at_line(int status, int cause, const char *file, unsigned line, const char *format, ...) {
  CALL_WITH_ARGUMENTS(report_error, status, cause, file, line, format);
}

static const char *log_name;
static int log_options, log_mask = LOG_UPTO(LOG_DEBUG);

void openlog(const char *name, int options, int facility) { (void)facility, log_name = name, log_options = options; }
void closelog(void) { log_name = NULL; }

int setlogmask(int mask) {
  int old = log_mask;
  if (mask) log_mask = mask;
  return old;
}

void vsyslog(int priority, const char *format, va_list arguments) {
  char *text;
  if (!(log_options & LOG_PERROR) || !(log_mask & LOG_MASK(LOG_PRI(priority)))) return;
  int length = vasprintf(&text, format, arguments);
  if (length < 0) return;
  print_program_name(log_name ? (char **)&log_name : &program_invocation_short_name, "");
  if (log_options & LOG_PID) fprintf(stderr, "[%d]", getpid());
  fprintf(stderr, ": %s%s", text, length && text[length - 1] == '\n' ? "" : "\n");
  free(text);
}

void syslog(int priority, const char *format, ...) { CALL_WITH_ARGUMENTS(vsyslog, priority, format); }
