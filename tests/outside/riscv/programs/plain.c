/* Plain C of many kinds. Each test_ function takes a seed and gives a checksum. */
typedef unsigned int u32;
typedef unsigned long long u64;

static u32 next(u32 *state) { return (*state = *state * 1664525u + 1013904223u) >> 8; }

static int ackermann(int m, int n) {
    return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}
int test_recursion(int seed) { return ackermann(2, seed % 7); }

static int ascending(int a, int b) { return a - b; }
static int descending(int a, int b) { return b - a; }
static void sort(int *items, int count, int (*order)(int, int)) {
    if (count < 2) return;
    int pivot = items[count / 2], low = 0, high = count - 1;
    while (low <= high) {
        while (order(items[low], pivot) < 0) low++;
        while (order(items[high], pivot) > 0) high--;
        if (low <= high) {
            int kept = items[low];
            items[low++] = items[high];
            items[high--] = kept;
        }
    }
    sort(items, high + 1, order);
    sort(items + low, count - low, order);
}
int (*orders[])(int, int) = {ascending, descending};
int test_sorting(int seed) {
    u32 state = seed, sum = 0;
    int count = 20 + seed % 9, items[count];
    for (int i = 0; i < count; i++) items[i] = next(&state) % 1000;
    sort(items, count, orders[seed & 1]);
    for (int i = 0; i < count; i++) sum = sum * 31 + items[i];
    return sum;
}

int test_switch(int seed) {
    u32 state = seed, value = 1;
    for (int i = 0; i < 60; i++) switch (next(&state) % 9) {
        case 0: value += 7; break;
        case 1: value *= 3; break;
        case 2: value ^= value >> 3; /* fall through */
        case 3: value -= i; break;
        case 4: value = value << 5 | value >> 27; break;
        case 5: value = (signed char)value + value / 3; break;
        case 7: value += (short)value % 11; break;
        default: value = ~value;
    }
    return value;
}

int test_wide(int seed) {
    u64 value = 0x123456789abcdefull * (seed + 1);
    long long negative = -(long long)(value >> (seed % 40 + 1));
    value += value / (seed + 12345) + value % 1000000007u + negative / 977 + negative % (seed + 3);
    value ^= (u64)negative << (seed & 63);
    value += (long long)((double)(negative >> 20) * 0.5) + (u64)(float)(value >> 45);
    return value ^ value >> 32 ^ __builtin_popcountll(value) ^ __builtin_clz(seed + 1);
}

int test_floats(int seed) {
    double sum = 0;
    float product = 1.25f;
    for (int i = 1; i <= 30; i++) {
        sum += (i % 2 ? 1.0 : -1.0) / (i + seed);
        product = product > 100 ? product / 7.5f : product * 1.75f;
    }
    return (int)(sum * 1e6) + (u32)product + (sum < product) + (int)__builtin_fabs(-sum * 99);
}

struct record { char tag; short small; unsigned flag : 3, wide : 17; double weight; int cells[40]; };
struct __attribute__((packed)) tight { char tag; int value; };
static struct tight tights[] = {{1, 1000}, {2, -70000}};
static struct record changed(struct record record, int by) {
    record.cells[by % 40] += by;
    record.wide += by;
    return record;
}
int test_structures(int seed) {
    struct record record = {'a', -5, 3, 70000, 2.5, {0}};
    for (int i = 0; i < 5; i++) record = changed(record, seed + i);
    tights[seed & 1].value += 3;
    return record.cells[seed % 40] + record.wide + record.flag * record.small + tights[seed & 1].value;
}

static const char *const words[] = {"zero", "one # two", "tab\there", "quote\"; \\", "caf\303\251"};
int test_text(int seed) {
    char buffer[64];
    int length = 0;
    u32 hash = 5381;
    for (int i = 0; i < 3; i++)
        for (const char *at = words[(seed + i) % 5]; *at; at++) buffer[length++] = *at;
    buffer[length] = 0;
    for (length = 0; buffer[length]; length++) {}
    while (length--) hash = hash * 33 + (unsigned char)buffer[length];
    return hash;
}

static int total(int count, ...) {
    __builtin_va_list rest;
    __builtin_va_start(rest, count);
    double sum = 0;
    while (count--) sum += __builtin_va_arg(rest, int), sum *= __builtin_va_arg(rest, double);
    __builtin_va_end(rest);
    return sum;
}
int test_variadic(int seed) { return total(5, seed, 1.5, 2, 2.5, 3, 0.5, 4, 4.0, 5, 1.25); }

/* These are named like registers. */
int s1[3] = {4, 5, 6}, a0, x2 = 9;
__attribute__((noinline)) int f1(int value) { return a0 += value + s1[1] + x2; }
__attribute__((noinline)) int t0(int value) { return f1(value + s1[2]); }
int test_names(int seed) { return a0 = 0, t0(seed) + s1[seed % 3]; }

static unsigned char composite[5000];
int test_large_frames(int seed) {
    int primes[1000], count = 0;
    for (int i = 2; i < 3000 + seed; i++) {
        if (composite[i]) continue;
        primes[count++] = i;
        for (int j = 2 * i; j < 5000; j += i) composite[j] = 1;
    }
    return primes[count - 1] + count;
}

/* The harness itself must pass these on the stack and in both kinds of register. */
double mixed(int a, double b, long long c, float d, int e, int f, int g, int h, long long i, int j, long long k) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k;
}
float crowded(float a, float b, float c, float d, float e, float f, float g, float h, float i, double j) {
    return a + b + c + d + e + f + g + h + 100 * i + 1000 * j;
}
