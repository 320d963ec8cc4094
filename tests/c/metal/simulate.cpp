// simulate WHICH COUNT: reads COUNT each of x, y and z, and writes the results of one call of the
// generated calls.h, and then whether each is in doubt.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <xmmintrin.h>

#include "calls.h"

int main(int, char **argv)
{
    const size_t count = std::atol(argv[2]);
    std::vector<d32> in(3 * count), out(count);
    std::vector<char> doubt(count);
    if (std::fread(in.data(), sizeof(d32), 3 * count, stdin) != 3 * count)
        return 1;
    volatile uint zero = 0;
    _mm_setcsr(_mm_getcsr() | 0x8040);
    for (size_t i = 0; i < count; i++)
        out[i] = calls[std::atoi(argv[1])](zero, in[i], in[count + i], in[2 * count + i], doubt[i]);
    std::fwrite(out.data(), sizeof(d32), count, stdout);
    std::fwrite(doubt.data(), 1, count, stdout);
}
