enum { BITS = 23, UPDATES = 10000000 };
static unsigned counts[1 << BITS];

int kernel(void) {
    unsigned seed = 3, repeats = 0;
    for (int i = 0; i < UPDATES; i++) {
        seed = seed * 1664525 + 1013904223;
        repeats += counts[seed >> (32 - BITS)]++;
    }
    return repeats;
}
