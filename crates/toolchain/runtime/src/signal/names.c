/* Signals in words, as Linux has them. */

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const char signal_descriptions[] =
    "Hangup\0Interrupt\0Quit\0Illegal instruction\0Trace/breakpoint trap\0Aborted\0Bus error\0"
    "Floating point exception\0Killed\0User defined signal 1\0Segmentation fault\0User defined signal 2\0"
    "Broken pipe\0Alarm clock\0Terminated\0Stack fault\0Child exited\0Continued\0Stopped (signal)\0Stopped\0"
    "Stopped (tty input)\0Stopped (tty output)\0Urgent I/O condition\0CPU time limit exceeded\0"
    "File size limit exceeded\0Virtual timer expired\0Profiling timer expired\0Window changed\0I/O possible\0"
    "Power failure\0Bad system call";

char *strsignal(int number) {
  static char unknown[sizeof "Unknown signal -2147483648"];
  if (number < 1 || number >= NSIG) return sprintf(unknown, "Unknown signal %d", number), unknown;
  const char *description = signal_descriptions;
  while (--number) description += strlen(description) + 1;
  return (char *)description;
}

void psignal(int number, const char *prefix) {
  if (prefix && *prefix) fprintf(stderr, "%s: ", prefix);
  fprintf(stderr, "%s\n", strsignal(number));
}
