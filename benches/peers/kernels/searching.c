enum { NODES = 20000, LOOKUPS = 3000000 };
static struct node { unsigned key; struct node *left, *right; } nodes[NODES];

static struct node **find(struct node **link, unsigned key) {
    while (*link && (*link)->key != key) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    return link;
}

int kernel(void) {
    struct node *root = 0;
    unsigned seed = 7, found = 0;
    for (int i = 0; i < NODES + LOOKUPS; i++) {
        unsigned key = (seed = seed * 22695477 + 1) >> 16;
        struct node **link = find(&root, key);
        if (*link) found++;
        else if (i < NODES) (*link = &nodes[i])->key = key;
    }
    return found;
}
