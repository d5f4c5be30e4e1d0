enum { SIDE = 600, MOST_ROUNDS = 200 };

int kernel(void) {
    int total = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            double cx = column / 200.0 - 2, cy = row / 300.0 - 1, x = 0, y = 0;
            int rounds = 0;
            for (; rounds < MOST_ROUNDS && x * x + y * y < 4; rounds++) {
                double next = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next;
            }
            total += rounds;
        }
    // The x87 rounds otherwise than the rest, so only the first digits agree.
    return total / 100000;
}
