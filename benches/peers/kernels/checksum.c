enum { LENGTH = 1 << 16, ROUNDS = 900 };
static unsigned table[256];
static unsigned char data[LENGTH];

int kernel(void) {
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned rest = byte;
        for (int bit = 0; bit < 8; bit++) rest = rest & 1 ? 0xedb88320 ^ rest >> 1 : rest >> 1;
        table[byte] = rest;
    }
    for (unsigned i = 0; i < LENGTH; i++) data[i] = i * i >> 3;
    unsigned sum = ~0u;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < LENGTH; i++) sum = table[(sum ^ data[i]) & 255] ^ sum >> 8;
    return sum >> 1;
}
