#include "matrix.h"

#include <string.h>

#include "../base/compiler.h"

void pack(char *to, struct matrix m, ptrdiff_t count, ptrdiff_t columns, ptrdiff_t width)
{
    const struct factors at = packed_factors(to, count, width);
    if (columns < width)
        memset(to, 0, (size_t)(packed_rows(count) * width * PAIR));
    for (size_t k = 0; k < (size_t)count; k++, m.first += m.down) {
        char *row = to + k % ROW * at.next_run + k / ROW * at.next_term;
        for (ptrdiff_t line = 0; line < columns * PAIR && m.across == PAIR; line += 64)
            PREFETCH(m.first + 8 * m.down + line);
        if (columns == TILE_VECTORS) /* too few to be worth a call */
            for (int j = 0; j < TILE_VECTORS; j++)
                memcpy(row + j * PAIR, element(m, 0, j), PAIR);
        else
            gather(row, m.first, m.across, columns, PAIR);
    }
}
