/* Prints seeded random conversions, with what each call returns. */

#include <stdio.h>
#include <string.h>

static unsigned long long seed = 1;

static unsigned below(unsigned end) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(seed >> 33) % end;
}

#define PICK(choices) choices[below(sizeof choices / sizeof *choices)]

static const long long integers[] = {0, 1, -1, 7, 255, -128, 65536, 2147483647, -2147483648LL, 4294967296LL, -9223372036854775807LL - 1};
static const double reals[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, -3.14159, 9.9999995, 99999.95, 100000, 999999.4, 1e-5, 0.0001,
                               123456789.125, 1e21, 1e100, 5e-324, 1.7976931348623157e308, __builtin_inf(), -__builtin_nan("")};
static const char *const texts[] = {"", "a", "hello", "two words", NULL};
static const char *const lengths[] = {"", "", "hh", "h", "l", "z", "ll"};

static void style(char *format, const char *length, char conversion) {
    *format++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (below(4) == 0) *format++ = *flag;
    if (below(2)) format += sprintf(format, "%u", 1 + below(24));
    if (below(2)) format += sprintf(format, ".%.0u", below(20));
    sprintf(format, "%s%c", length, conversion);
}

int main(void) {
    for (int round = 0; round < 3000; round++) {
        char format[32];
        const char *length = PICK(lengths);
        int kind = below(8), count;
        long long integer = below(2) ? PICK(integers) : (long long)seed >> below(64);
        style(format, kind < 3 ? length : "", kind < 3 ? "diuoxX"[below(6)] : kind < 7 ? "fFeEgGaA"[below(8)] : "scp"[below(3)]);
        printf("%s [", format);
        char conversion = format[strlen(format) - 1];
        if (kind < 3 && !strcmp(length, "ll")) count = printf(format, integer);
        else if (kind < 3 || conversion == 'p') count = printf(format, (long)integer);
        else if (kind < 6) count = printf(format, PICK(reals));
        else if (kind < 7) count = printf(format, (int)integer / 1024.0);
        else if (conversion == 's') count = printf(format, PICK(texts));
        else count = printf(format, 'a' + below(26));
        printf("] %d\n", count);
    }
    int written;
    char small[6];
    printf("%*d|%-*d|%*d|%.*f|%.*f|%%|%n", 5, 1, 5, 2, -5, 3, 2, 0.125, -1, 0.125, &written);
    printf("%d %Lf %d %Lg %y\n", written, 1.25L, 2, -1e10L);
    printf("%d %g %d %g %d %g %d %g %d %g %d %g %g %g %g %g %d\n", 1, 1., 2, 2., 3, 3., 4, 4., 5, 5., 6, 6., 7., 8., 9., 10., 7);
    printf("%d ", snprintf(small, sizeof small, "%s", "truncated"));
    printf("%s %d\n", small, snprintf(NULL, 0, "%05d", written));
    return 0;
}
