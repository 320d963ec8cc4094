#include <stdio.h>

#include <double32.h>

int main(void)
{
    volatile float one = 1;
    printf("%d", d32_self_check(one));
    return 0;
}
