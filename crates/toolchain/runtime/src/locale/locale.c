/* Choosing a locale. */

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "locale/locale.h"
#include "string/strings.h"

struct __locale_struct {
  /* A bit for each category that is "C.UTF-8". */
  unsigned unicode;
};

static const char *const category_names[] = {
    "LC_CTYPE", "LC_NUMERIC", "LC_TIME",    "LC_COLLATE",   "LC_MONETARY",    "LC_MESSAGES",       "LC_ALL",
    "LC_PAPER", "LC_NAME",    "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
};
enum { CATEGORIES = sizeof category_names / sizeof *category_names, NO_SUCH_LOCALE = -1 };

static struct __locale_struct global_locale;
/* What uselocale chose, or null for the global locale. */
static locale_t thread_locale;
/* Set once the categories have been chosen apart. Only then does a locale need the name that lists them all. */
static bool has_mixed_locale;

static void follow_locale(void) {
  locale_is_unicode = (thread_locale ? thread_locale : &global_locale)->unicode & LC_CTYPE_MASK;
}

static bool names_utf8(const char *name) {
  const char *codeset = strchr(name, '.');
  return codeset && (!strcasecmp(codeset, ".utf-8") || !strcasecmp(codeset, ".utf8"));
}

static const char *locale_variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

/* The terminal, the table and the shader's console all show UTF-8, so that is the default. */
static const char *environment_locale(void) {
  const char *name = locale_variable("LC_ALL");
  if (!name) name = locale_variable("LC_CTYPE");
  if (!name) name = locale_variable("LANG");
  return name ? name : "C.UTF-8";
}

/* Reads what `mixed_name` writes. */
static int parse_mixed_name(const char *name) {
  int unicode = 0;
  for (int category = 0; category < CATEGORIES; category++) {
    if (category == LC_ALL) continue;
    if (!(name = strstr(name, "=C"))) return NO_SUCH_LOCALE;
    name += 2;
    if (*name == '.') unicode |= 1 << category;
  }
  return unicode;
}

/* The categories that a name makes Unicode. Many programs set a locale and never depend on it. LLVM drops their calls
 * because this claims to be pure, which it is but for the first fetch of the environment. */
__attribute__((pure, noinline)) static int parse_locale_name(const char *name) {
  if (!*name) name = environment_locale();
  if (has_mixed_locale && strchr(name, '=')) return parse_mixed_name(name);
  if (!strcmp(name, "C") || !strcmp(name, "POSIX")) return 0;
  return names_utf8(name) ? LC_ALL_MASK : NO_SUCH_LOCALE;
}

static char *plain_name(bool is_unicode) { return is_unicode ? "C.UTF-8" : "C"; }

static char *mixed_name(unsigned unicode) {
  static char name[CATEGORIES * sizeof "LC_IDENTIFICATION=C.UTF-8"];
  char *end = name;
  for (int category = 0; category < CATEGORIES; category++) {
    if (category == LC_ALL) continue;
    end = copy_string(copy_string(end, category_names[category]), "=");
    end = copy_string(copy_string(end, plain_name(unicode >> category & 1)), ";");
  }
  end[-1] = '\0';
  return name;
}

static bool choose_locale(locale_t locale, unsigned categories, const char *name) {
  int unicode = parse_locale_name(name);
  if (unicode == NO_SUCH_LOCALE) return errno = ENOENT, false;
  unsigned kept = categories == LC_ALL_MASK ? 0 : locale->unicode & ~categories;
  locale->unicode = kept | ((unsigned)unicode & categories);
  follow_locale();
  return true;
}

char *setlocale(int category, const char *name) {
  if (category < 0 || category >= CATEGORIES) return errno = EINVAL, NULL;
  unsigned categories = category == LC_ALL ? LC_ALL_MASK : 1u << category;
  if (name && !choose_locale(&global_locale, categories, name)) return NULL;
  if (name && category != LC_ALL) has_mixed_locale = true;
  unsigned unicode = global_locale.unicode & categories;
  return has_mixed_locale && unicode && unicode != categories ? mixed_name(unicode) : plain_name(unicode);
}

locale_t duplocale(locale_t locale) {
  locale_t copy = malloc(sizeof *copy);
  if (copy) *copy = locale == LC_GLOBAL_LOCALE ? global_locale : *locale;
  return copy;
}

locale_t newlocale(int categories, const char *name, locale_t base) {
  if (!name || categories & ~LC_ALL_MASK) return errno = EINVAL, NULL;
  locale_t locale = base ? base : calloc(1, sizeof *locale);
  if (!locale || choose_locale(locale, (unsigned)categories, name)) return locale;
  if (!base) free(locale);
  return NULL;
}

void freelocale(locale_t locale) { free(locale); }

locale_t uselocale(locale_t locale) {
  locale_t old = thread_locale ? thread_locale : LC_GLOBAL_LOCALE;
  if (locale) thread_locale = locale == LC_GLOBAL_LOCALE ? NULL : locale;
  follow_locale();
  return old;
}
