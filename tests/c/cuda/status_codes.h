/* The values of CUresult that the stand-in returns. */
#ifndef STAND_IN_STATUS_CODES_H
#define STAND_IN_STATUS_CODES_H

enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    ILLEGAL_ADDRESS = 700,
    MISALIGNED_ADDRESS = 716,
    LAUNCH_FAILED = 719,
};

#endif
