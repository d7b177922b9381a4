/* Pointers before the start of an array. C forbids them, but they work on a desktop. */
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile int one = 1;
static int numbers[300], years[40];
static short lengths[8];

APART static void shell_sort(int *first, int count) {
    for (int gap = count / 2; gap > 0; gap /= 2)
        for (int *next = first + gap; next < first + count; next++)
            for (int *p = next - gap; p >= first && p[0] > p[gap]; p -= gap) {
                int held = p[0];
                p[0] = p[gap];
                p[gap] = held;
            }
}

APART static int column(int depth, int step) {
    char cells[900];
    int sum = 0;
    if (depth > 0) sum = column(depth - 1, step) / 2;
    for (int i = 0; i < 900; i++) cells[i] = i % 101;
    for (char *p = cells + 899; p >= cells; p -= step) sum += *p;
    return sum;
}

APART static int ray(int *board, int size, int from, int direction) {
    int sum = 0;
    for (int *p = board + from; p >= board && p < board + size; p += direction) sum += *p;
    return sum;
}

APART static int look_back(const short *start, const short *here, unsigned distance) {
    const short *p = here - distance;
    return p < start ? -1 : *p;
}

APART static int total(const int *table, int first, int last) {
    int sum = 0;
    for (int i = first; i <= last; i++) sum += table[i];
    return sum;
}

int main(void) {
    for (int i = 0; i < 300; i++) numbers[i] = (i * 7919 + one) % 307;
    shell_sort(numbers, 300 * one);
    printf("%d %d %d\n", numbers[0], numbers[150], numbers[299]);
    printf("%d\n", column(one, 890 * one));

    int *by_year = years - 1990;
    for (int year = 1990; year < 2030; year += one) by_year[year] = year;
    printf("%d %d\n", total(by_year, 1990 * one, 2029), years[one]);

    short *by_letter = lengths - 'a';
    for (int letter = 'a'; letter <= 'h'; letter += one) by_letter[letter] = letter;
    printf("%d\n", lengths[one]);

    printf("%d\n", ray(numbers, 300, 290 * one, -280 * one));
    printf("%d %d\n", look_back(lengths, lengths + 5, 2 * one), look_back(lengths, lengths + one, 30000 * one));
    return 0;
}
