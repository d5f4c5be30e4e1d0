/* Uses the rest of the library, and prints what it finds. */

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vfprintf(stdout, format, list);
    va_end(list);
}

static int sign(int value) { return (value > 0) - (value < 0); }
static int offset(const void *found, const char *start) { return found ? (const char *)found - start : -1; }
static int by_tens(const void *left, const void *right) { return *(const int *)left / 10 - *(const int *)right / 10; }

static void strings(void) {
    static const char *const words[] = {"", "a", "ab", "abab", "Abc", "b, a;;c", "\xe9t\xe9"};
    for (int i = 0; i < 7; i++) {
        for (int j = 0; j < 7; j++) {
            const char *a = words[i], *b = words[j];
            char buffer[32];
            say("%d %d %d %d ", sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(strcasecmp(a, b)), sign(memcmp(a, b, 1)));
            say("%d %d %d ", offset(strstr(a, b), a), offset(strchr(a, *b), a), offset(strrchr(a, *b), a));
            say("%d %d %zu %zu ", offset(strpbrk(a, b), a), offset(memchr(a, *b, strlen(a)), a), strspn(a, b), strcspn(a, b));
            memset(buffer, '#', sizeof buffer);
            strncpy(buffer, a, 3)[3] = 0;
            strncat(strcat(buffer, b), a, 2);
            memmove(buffer + 1, buffer, strlen(buffer) + 1);
            for (char *token = strtok(buffer, ", ;b"); token; token = strtok(NULL, ", ;")) say("<%zu>", strlen(token));
            putchar('\n');
        }
    }
    for (int c = -1; c < 256; c++) {
        say("%d%d%d%d%d%d", !isalpha(c), !isdigit(c), !isspace(c), !ispunct(c), !isupper(c), !(isxdigit)(c));
        say("%d%d%d %d %d\n", !isprint(c), !iscntrl(c), !(isalnum)(c), toupper(c), (tolower)(c));
    }
}

static void heap(void) {
    unsigned char *blocks[16] = {0};
    size_t sizes[16] = {0};
    unsigned sum = 0;
    for (int round = 0; round < 400; round++) {
        int i = rand() % 16;
        size_t size = 1 + rand() % (round % 3 ? 60 : 3000);
        if (round % 4 == 0) free(blocks[i]), blocks[i] = calloc(size, 1), sizes[i] = size;
        else if (round % 9 == 0) free(blocks[i]), blocks[i] = aligned_alloc(256, size), sizes[i] = 0, sum += (size_t)blocks[i] % 256;
        else blocks[i] = realloc(blocks[i], size);
        for (size_t at = 0; at < size && at < sizes[i]; at += 7) sum = sum * 31 + blocks[i][at];
        memset(blocks[i], round, sizes[i] = size);
    }
    say("%u\n", sum);
}

static void sorting(void) {
    for (int count = 0; count < 40; count += 3) {
        int values[40], key = 55;
        srand(count * 123456789u);
        for (int i = 0; i < count; i++) values[i] = rand() % 100;
        qsort(values, count, sizeof *values, by_tens);
        for (int i = 0; i < count; i++) say("%d ", values[i]);
        int *found = (bsearch)(&key, values, count, sizeof *values, by_tens);
        say("%d\n", found ? *found / 10 : -1);
    }
}

static void files(void) {
    char text[16] = "", *line = NULL;
    size_t size = 0;
    int number;
    say("%d ", fopen("absent", "r") == NULL);
    FILE *file = fopen("scratch", "w");
    fprintf(file, "%d apples\n", 12), fputs("second line\n", file), fputc('!', file), fclose(file);
    file = fopen("scratch", "a"), fwrite("tail", 2, 2, file), fclose(file);
    file = fopen("scratch", "r+");
    say("%d ", fscanf(file, "%d", &number));
    say("%d %ld ", number, ftell(file));
    while (getline(&line, &size, file) > 0) say("[%s]", line);
    say("%d ", feof(file));
    fseek(file, -3, SEEK_END), fputc('A', file), rewind(file), fseek(file, 18, SEEK_CUR);
    say("%zu ", fread(text, 2, 7, file));
    say("%s %d ", text, fgetc(file));
    struct stat status;
    fflush(file), fstat(fileno(file), &status);
    say("%ld %d ", (long)status.st_size, S_ISREG(status.st_mode));
    say("%d\n", fclose(file) + remove("scratch"));
    fflush(stdout);
    say("%zd\n", write(1, "direct ", 7));
}

static void mathematics(void) {
    for (volatile double x = 0.25; x < 9; x += 1.125) {
        say("%.12g %.12g %.12g %.12g %.12g %.12g ", sqrt(x), pow(x, 1.5), exp(x), log(x), sin(x), cos(x));
        say("%.12g %g %g %g %g %.5g %ld\n", atan2(x, 2), floor(-x), ceil(x), round(x), fmod(x, 2), sqrtf(x), lround(x));
    }
}

int main(void) {
    strings(), heap(), sorting(), files(), mathematics();
    exit(0);
}
