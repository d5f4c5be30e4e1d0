int kernel(void) {
    unsigned sum = 0;
    for (unsigned i = 1; i < 2500; i++)
        for (unsigned j = 1; j < 2000; j++) {
            unsigned a = i, b = j;
            while (b) {
                unsigned rest = a % b;
                a = b;
                b = rest;
            }
            sum += a + i / 7 + j % 10;
        }
    return sum;
}
