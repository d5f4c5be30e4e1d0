/* Scans every input by every format, from text and from standard input. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const formats[] = {
    "%d", "%i", "%u", "%x", "%o", "%hhd", "%hd", "%ld", "%lld", "%llu", "%2d", "%3i", "%f", "%lf", "%4lf", "%lg",
    "%s", "%3s", "%c", " %c", "%2c", "%[a-z]", "%[^,]", "%[]0-9-]", "%*d %d", "x%d", "%%%d", "%*s%s", "%*d,%d",
};
static const char *const inputs[] = {
    "", " ", "0", "42", "-42", "+7", "  12 34", "12,34", "-", "017", "0x1F", "09", "abc def", "x5", "%5", "]1-2a",
    "300", "70000", "4294967297", "99999999999999999999", "-99999999999999999999", "3.25", "-.5", "5.", ".", "1e3",
    "2.5E-2x", "1e400", "0.1", "16777217.0000001", "0x1.8p1", "inf", "-Infinity", "nan", "\n\t8",
};

int main(void) {
    for (unsigned i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        for (unsigned f = 0; f < sizeof formats / sizeof *formats; f++) {
            unsigned long long target[4] = {0};
            char format[24];
            int taken = -1;
            strcat(strcpy(format, formats[f]), "%n");
            int count = sscanf(inputs[i], format, target, &taken);
            printf("%s of input %u: %d %d %llx %llx\n", format, i, count, taken, target[0], target[1]);
        }
        char *end;
        for (int base = 0; base <= 36; base += base ? 13 : 10) {
            long value = strtol(inputs[i], &end, base);
            printf("%ld %d %llu ", value, (int)(end - inputs[i]), strtoull(inputs[i], NULL, base));
        }
        double real = strtod(inputs[i], &end);
        printf("%a %d %d\n", real, (int)(end - inputs[i]), atoi(inputs[i]));
    }

    int first = 0, second = 0;
    char line[8];
    printf("%d ", scanf("%d%d", &first, &second));
    printf("%d %d %d\n", first, second, getchar());
    printf("%d ", scanf("%d", &first));
    printf("%d ", ungetc(getchar() + 1, stdin));
    while (fgets(line, sizeof line, stdin)) printf("<%s>", line);
    printf("%d ", scanf("%d", &first));
    printf("%d\n", feof(stdin));
    return 0;
}
