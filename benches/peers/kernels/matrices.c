enum { SIDE = 200, ROUNDS = 12 };
static unsigned a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];

int kernel(void) {
    unsigned check = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) a[i][j] = i + j + round, b[i][j] = i ^ j;
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) {
                unsigned sum = 0;
                for (int k = 0; k < SIDE; k++) sum += a[i][k] * b[k][j];
                product[i][j] = sum;
            }
        check += product[round][2 * round];
    }
    return check;
}
