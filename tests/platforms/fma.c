/* Reads the bits of float32 triples as integers, and writes those of d32w_fma. */
#include <stdio.h>

#include <double32.h>

int main(void)
{
    for (int a, b, c; scanf("%d %d %d", &a, &b, &c) == 3;)
        printf("%d\n",
               d32w_bits(d32w_fma(d32w_from_bits(a), d32w_from_bits(b), d32w_from_bits(c))));
    return 0;
}
