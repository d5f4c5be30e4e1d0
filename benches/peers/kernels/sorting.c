enum { COUNT = 200000, ROUNDS = 16 };
static int values[COUNT];

static void quicksort(int *low, int *high) {
    while (low < high) {
        int pivot = low[(high - low) / 2], *left = low, *right = high;
        while (left <= right) {
            while (*left < pivot) left++;
            while (*right > pivot) right--;
            if (left <= right) {
                int kept = *left;
                *left++ = *right;
                *right-- = kept;
            }
        }
        quicksort(low, right);
        low = left;
    }
}

int kernel(void) {
    unsigned seed = 1, check = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++) values[i] = (seed = seed * 1664525 + 1013904223) >> 8;
        quicksort(values, values + COUNT - 1);
        check += values[COUNT / 3];
    }
    return check;
}
