/* A little of everything that plain C asks of an assembler. It is compiled, and never run. */
typedef struct file FILE;
extern FILE *stdin, *stderr;
int printf(const char *, ...), fprintf(FILE *, const char *, ...), scanf(const char *, ...);
char *fgets(char *, int, FILE *);
void *malloc(__SIZE_TYPE__), free(void *), exit(int);

struct node { struct node *next; short key; char tag[5]; double weight; };
struct flags { unsigned low : 3, middle : 9; int high : 17; };
struct block { int cells[40]; };

int shared_count, table[64] = {1, -2, 3};
static long long totals[8];
static const char *const names[] = {"zero", "one\ttab", "two \"quoted\"\n", "\x80\xff"};
float scale = 0.1f;
long double precise = 3.25L;
unsigned char grid[12][20];

int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
unsigned long long power(unsigned long long base, unsigned n) {
    unsigned long long result = 1;
    for (; n; n >>= 1, base *= base) if (n & 1) result *= base;
    return result;
}
long long mix(long long a, int shift) { return (a << shift) ^ (a >> (shift + 3)) ^ 0x123456789abcLL; }
int by_constants(int x, unsigned y) { return x / 7 + x % 10 + y / 3 + (x < 0 ? -x : x) * 1000; }
unsigned rotate(unsigned x, int n) { return x << n | x >> (32 - n); }
int bits(unsigned x) { return __builtin_clz(x) + __builtin_ctz(x) + __builtin_bswap32(x); }
short narrow(signed char a, unsigned short b, _Bool c) { return c ? a * b : (short)(b / (a | 1)); }

const char *describe(int code) {
    switch (code) {
    case 0: return names[0];
    case 1: shared_count++; return names[1];
    case 2: totals[2] += code; return names[2];
    case 3: table[3] = 9; break;
    case 4: grid[1][2] ^= 0x80; break;
    case 5: exit(3);
    case 7: scale *= 2; break;
    }
    return names[code & 3];
}

void sort(int *values, int count) {
    for (int i = 1; i < count; i++) {
        int held = values[i], j = i;
        for (; j > 0 && values[j - 1] > held; j--) values[j] = values[j - 1];
        values[j] = held;
    }
}
int sum_all(void) { int sum = 0; for (int i = 0; i < 64; i++) sum += table[i] * (i & 3); return sum; }
void brighten(void) {
    for (int row = 0; row < 12; row++)
        for (int column = 0; column < 20; column++) grid[row][column] += grid[row][column] < 200 ? 40 : 0;
}
void axpy(float *restrict y, const float *restrict x, int n) { while (n--) y[n] += scale * x[n]; }
double horner(const double *c, int n, double x) { double y = 0; while (n--) y = y * x + c[n]; return y; }
double ratios(double a, double b, float c) { return a < b ? (a - b) / c : c == 0 ? -a : b / (1.5 - a); }
unsigned long long convert(double x, unsigned long long y, unsigned z) { return (unsigned long long)(x + y + z) + (int)x; }
long double extended(long double a, int b) { return a > b ? (precise - a) / b : b / (a - precise * a); }

struct node *prepend(struct node *list, short key) {
    struct node *made = malloc(sizeof *made);
    *made = (struct node){list, key, "abcd", key * 0.5};
    return made;
}
void release(struct node *list) { if (list) { release(list->next); free(list); } }
int unpack(struct flags *f) { f->middle += f->low; return f->high; }
struct block cleared(struct block from, int keep) { struct block to = {0}; return keep ? from : to; }
int apply(int (*const *functions)(int, int), int which) { return functions[which](which, 12); }
int scratch(int n) { char room[n]; fgets(room, n, stdin); return room[n / 2]; }
int bump(int *counter) { return __sync_fetch_and_add(counter, 2) + __sync_bool_compare_and_swap(counter, 4, 5); }

double average(int count, ...) {
    __builtin_va_list list;
    __builtin_va_start(list, count);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += __builtin_va_arg(list, double);
    __builtin_va_end(list);
    return sum / count;
}

int main(int argc, char **argv) {
    static int calls;
    int n;
    while (scanf("%d", &n) == 1) printf("%s %d %f\n", describe(n), gcd(n, ++calls), average(2, 1.0, 2.0 * n));
    if (argc > 1) fprintf(stderr, "%s: %lld\n", argv[1], totals[argc & 7]);
    return sum_all() != 0;
}
