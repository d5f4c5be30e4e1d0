static int columns[16];

static int is_safe(int row, int column) {
    for (int above = 0; above < row; above++) {
        int apart = columns[above] - column;
        if (apart == 0 || apart == row - above || apart == above - row) return 0;
    }
    return 1;
}

static int place(int row, int side) {
    if (row == side) return 1;
    int count = 0;
    for (int column = 0; column < side; column++)
        if (is_safe(row, column)) {
            columns[row] = column;
            count += place(row + 1, side);
        }
    return count;
}

int kernel(void) { return place(0, 12); }
