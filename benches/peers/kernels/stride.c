enum { COUNT = 6000000, STEP = 67, ROUNDS = 4 };
static unsigned cells[COUNT];

int kernel(void) {
    unsigned sum = 0;
    for (int round = 0; round < ROUNDS; round++)
        for (int first = 0; first < STEP; first++)
            for (int i = first * 16 % STEP; i < COUNT; i += STEP) sum += cells[i] += i;
    return sum;
}
