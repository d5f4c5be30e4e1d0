enum { LENGTH = 1500, ROUNDS = 10 };
static unsigned char one[LENGTH], other[LENGTH];
static unsigned short best[LENGTH + 1][LENGTH + 1];

int kernel(void) {
    unsigned seed = 5, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LENGTH; i++) {
            one[i] = (seed = seed * 69069 + 1) >> 29;
            other[i] = (seed = seed * 69069 + 1) >> 29;
        }
        for (int i = 1; i <= LENGTH; i++)
            for (int j = 1; j <= LENGTH; j++)
                best[i][j] = one[i - 1] == other[j - 1]        ? best[i - 1][j - 1] + 1
                             : best[i - 1][j] > best[i][j - 1] ? best[i - 1][j]
                                                               : best[i][j - 1];
        sum += best[LENGTH][LENGTH];
    }
    return sum;
}
