enum { COUNT = 4000, ROUNDS = 5000 };
static float heat[COUNT], next[COUNT];

int kernel(void) {
    for (int i = 0; i < COUNT; i++) heat[i] = 1 + i % 97;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 1; i < COUNT - 1; i++) next[i] = 0.25f * (heat[i - 1] + heat[i + 1]) + 0.5f * heat[i];
        for (int i = 1; i < COUNT - 1; i++) heat[i] = next[i];
    }
    return (int)(heat[COUNT / 2] / 10);
}
