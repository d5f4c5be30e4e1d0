static int paths(int down, int right) {
    if (down == 0 || right == 0) return 1;
    return paths(down - 1, right) + paths(down, right - 1);
}

int kernel(void) { return paths(14, 14); }
