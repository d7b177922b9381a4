/* Internet addresses as text, and the network's byte order. */

#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "stdio/print.h"
#include "string/characters.h"
#include "string/strings.h"

enum { IPV4_BYTES = 4, IPV6_BYTES = 16, IPV6_GROUPS = 8 };

const struct in6_addr in6addr_any, in6addr_loopback = {{[IPV6_BYTES - 1] = 1}};

uint16_t(htons)(uint16_t number) { return htons(number); }
uint16_t(ntohs)(uint16_t number) { return ntohs(number); }
uint32_t(htonl)(uint32_t number) { return htonl(number); }
uint32_t(ntohl)(uint32_t number) { return ntohl(number); }

/* Up to four numbers in any of C's bases, of which the last fills the rest. */
int inet_aton(const char *text, struct in_addr *result) {
  for (uint64_t address = 0, room = 1ULL << 32; is_digit(*text); text++) {
    uint64_t part = strtoull(text, (char **)&text, 0);
    if (*text != '.') {
      if (part >= room || (*text && !is_space(*text))) return false;
      if (result) result->s_addr = htonl((uint32_t)(address + part));
      return true;
    }
    if (part > UINT8_MAX || room == 256) return false;
    address += part * (room /= 256);
  }
  return false;
}

in_addr_t inet_addr(const char *text) {
  struct in_addr address;
  return inet_aton(text, &address) ? address.s_addr : INADDR_NONE;
}

static bool parse_ipv4(const char *text, uint8_t *bytes) {
  for (int i = 0; i < IPV4_BYTES; i++) {
    if (!is_digit(text[0]) || (text[0] == '0' && is_digit(text[1]))) return false;
    unsigned part = 0;
    while (is_digit(*text) && part <= UINT8_MAX) part = part * 10 + digit_value(*text++);
    if (part > UINT8_MAX || *text++ != (i < IPV4_BYTES - 1 ? '.' : '\0')) return false;
    bytes[i] = (uint8_t)part;
  }
  return true;
}

static bool parse_ipv6(const char *text, uint8_t *bytes) {
  int length = 0, gap = -1;
  if (text[0] == ':' && text[1] == ':') text += 2, gap = 0;
  while (*text) {
    if (length <= IPV6_BYTES - IPV4_BYTES && parse_ipv4(text, bytes + length)) {
      length += IPV4_BYTES;
      break;
    }
    unsigned group = 0, digits = 0;
    for (; digit_value(*text) < 16 && digits < 4; digits++) group = group * 16 + digit_value(*text++);
    if (!digits || length == IPV6_BYTES) return false;
    bytes[length++] = (uint8_t)(group / 256), bytes[length++] = (uint8_t)group;
    if (*text && (*text++ != ':' || !*text)) return false;
    if (*text == ':' && gap < 0) text++, gap = length;
  }
  if (gap < 0 || length == IPV6_BYTES) return gap < 0 && length == IPV6_BYTES;
  for (int i = IPV6_BYTES - 1; i >= gap; i--) bytes[i] = length > gap ? bytes[--length] : 0;
  return true;
}

int inet_pton(int family, const char *restrict text, void *restrict address) {
  uint8_t bytes[IPV6_BYTES];
  if (family != AF_INET && family != AF_INET6) return errno = EAFNOSUPPORT, -1;
  if (!(family == AF_INET ? parse_ipv4(text, bytes) : parse_ipv6(text, bytes))) return false;
  __builtin_memcpy(address, bytes, family == AF_INET ? IPV4_BYTES : IPV6_BYTES);
  return true;
}

static void print_ipv4(const uint8_t *bytes) {
  for (int i = 0; i < IPV4_BYTES; i++) {
    if (i) __topdeck_print_char('.');
    __topdeck_print_unsigned(bytes[i]);
  }
}

/* The first of the longest runs of two or more zeros is left out. */
static void print_ipv6(const uint8_t *bytes) {
  unsigned groups[IPV6_GROUPS];
  int gap = -1, gap_length = 1;
  for (int i = 0, run = 0; i < IPV6_GROUPS; i++) {
    groups[i] = bytes[2 * i] * 256u + bytes[2 * i + 1];
    run = groups[i] ? 0 : run + 1;
    if (run > gap_length) gap = i + 1 - run, gap_length = run;
  }
  bool holds_ipv4 = gap == 0 && (gap_length == 6 || (gap_length == 5 && groups[5] == UINT16_MAX));
  for (int i = 0; i < IPV6_GROUPS; i++) {
    if (i == gap) {
      __topdeck_print_string("::");
      i += gap_length - 1;
      continue;
    }
    if (i && (gap < 0 || i != gap + gap_length)) __topdeck_print_char(':');
    if (holds_ipv4 && i == 6) return print_ipv4(bytes + IPV6_BYTES - IPV4_BYTES);
    print_digits(groups[i], 16, false);
  }
}

const char *inet_ntop(int family, const void *restrict address, char *restrict text, socklen_t size) {
  if (family != AF_INET && family != AF_INET6) return errno = EAFNOSUPPORT, NULL;
  __topdeck_print_to_buffer(text, size);
  family == AF_INET ? print_ipv4(address) : print_ipv6(address);
  return (socklen_t)__topdeck_print_end() < size ? text : (errno = ENOSPC, NULL);
}

char *inet_ntoa(struct in_addr address) {
  static char text[INET_ADDRSTRLEN];
  return (char *)inet_ntop(AF_INET, &address, text, sizeof text);
}
