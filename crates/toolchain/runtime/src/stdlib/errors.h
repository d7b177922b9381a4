/* errno's messages, out of reach of a program's own strerror. */

#pragma once

static const char *error_text(int number);
