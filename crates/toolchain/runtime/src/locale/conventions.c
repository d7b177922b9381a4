/* How both locales write numbers, dates and messages. */

#include <langinfo.h>
#include <libintl.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

#include "locale/locale.h"
#include "string/characters.h"

/* No argument that names a locale or a catalogue changes an answer. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

struct lconv *localeconv(void) {
  static struct lconv conventions = {
      ".", "", "", "", "", "", "", "", "", "", CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
      CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
  };
  return &conventions;
}

float strtof_l(const char *restrict text, char **restrict end, locale_t locale) { return strtof(text, end); }
double strtod_l(const char *restrict text, char **restrict end, locale_t locale) { return strtod(text, end); }

#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
long double strtold_l(const char *restrict text, char **restrict end, locale_t locale) { return strtod(text, end); }
#endif

char *nl_langinfo(nl_item item) {
  static char *const calendar[T_FMT_AMPM - ABDAY_1 + 1] = {
      "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat",
      "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
      "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
      "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
      "December", "AM", "PM", "%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%H:%M:%S", "%I:%M:%S %p",
  };
  switch (item) {
    case CODESET: return locale_is_unicode ? "UTF-8" : "ANSI_X3.4-1968";
    case RADIXCHAR: return ".";
    case CRNCYSTR: return "-";
    case YESEXPR: return "^[yY]";
    case NOEXPR: return "^[nN]";
    default: return item >= ABDAY_1 && item <= T_FMT_AMPM ? calendar[item - ABDAY_1] : "";
  }
}

int rpmatch(const char *answer) { return lower_case(*answer) == 'y' ? 1 : lower_case(*answer) == 'n' ? 0 : -1; }

char *gettext(const char *text) { return (char *)text; }
char *dgettext(const char *domain, const char *text) { return (char *)text; }
char *dcgettext(const char *domain, const char *text, int category) { return (char *)text; }
char *ngettext(const char *one, const char *many, unsigned long count) { return (char *)(count == 1 ? one : many); }

char *dngettext(const char *domain, const char *one, const char *many, unsigned long count) {
  return ngettext(one, many, count);
}

char *dcngettext(const char *domain, const char *one, const char *many, unsigned long count, int category) {
  return ngettext(one, many, count);
}

char *textdomain(const char *domain) {
  static const char *current;
  if (domain) current = domain;
  return current && *current ? (char *)current : "messages";
}

char *bindtextdomain(const char *domain, const char *folder) { return folder ? (char *)folder : "/usr/share/locale"; }
char *bind_textdomain_codeset(const char *domain, const char *codeset) { return (char *)codeset; }

#pragma clang diagnostic pop
