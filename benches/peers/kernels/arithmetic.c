int kernel(void) {
    unsigned state = 2463534242u, sum = 0;
    for (int i = 0; i < 40000000; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        sum += (state & 1023) * i + (state >> 20);
    }
    return sum;
}
