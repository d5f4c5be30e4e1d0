enum { SIDE = 200, ROUNDS = 8 };
static double a[SIDE][SIDE], b[SIDE][SIDE], product[SIDE][SIDE];

int kernel(void) {
    int check = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) a[i][j] = (i + j + round) * 0.25, b[i][j] = (i ^ j) * 0.5;
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) {
                double sum = 0;
                for (int k = 0; k < SIDE; k++) sum += a[i][k] * b[k][j];
                product[i][j] = sum;
            }
        check += (int)product[round][2 * round];
    }
    return check;
}
