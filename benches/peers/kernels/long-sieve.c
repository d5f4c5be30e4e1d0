enum { LIMIT = 16000000, ROUNDS = 2 };
static char composite[LIMIT];

int kernel(void) {
    int primes = 0;
    for (int round = 1; round <= ROUNDS; round++)
        for (int n = 2; n < LIMIT; n++)
            if (composite[n] != round) {
                primes++;
                for (int multiple = 2 * n; multiple < LIMIT; multiple += n) composite[multiple] = round;
            }
    return primes;
}
