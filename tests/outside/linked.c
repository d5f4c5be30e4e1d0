/* Jump tables, variable arguments and shared data, which each ABI does in its own way. */
#include <stdarg.h>
#include <stdio.h>

int calls;
static const char *const names[] = {"zero", "one", "two"};

__attribute__((noinline)) long long apply(int operation, long long a, long long b) {
    calls++;
    switch (operation) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a / b;
    case 4: return a % b;
    case 5: return a << (b & 7);
    case 6: return puts(names[b % 3]) >= 0;
    case 8: return ~a;
    case 9: return (long long)((double)a / 3.0);
    case 10: return a ^ b;
    case 11: return a > b ? a : b;
    case 12: return (unsigned)a / (unsigned)b;
    case 13: return -b;
    default: return -1;
    }
}

__attribute__((noinline)) double total(const char *kinds, ...) {
    va_list list, again;
    double sum = 0;
    va_start(list, kinds);
    va_copy(again, list);
    for (const char *kind = kinds; *kind; kind++)
        sum += *kind == 'i' ? va_arg(list, int) : *kind == 'l' ? va_arg(list, long long) : va_arg(list, double);
    va_end(list);
    return sum + va_arg(again, int);
}

__attribute__((noinline)) void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

int main(void) {
    static void *const steps[] = {&&first, &&second};
    long long (*volatile chosen)(int, long long, long long) = apply;
    for (int operation = -1; operation < 15; operation++)
        say("%d %lld %.1f\n", operation, chosen(operation, -5000000007LL, 11), operation / 2.0);
    goto *steps[calls & 1];
first:
    say("%f\n", total("idlddddddddiiiliii", 1, .5, 1LL << 40, 1., 2., 3., 4., 5., 6., 7., 8., 2, 3, 4, -9LL, 5, 6, 7));
second:
    return calls;
}
