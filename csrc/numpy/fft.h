/* The function by which device/ops/fourier.py runs a stage of the FFT on the host. */
#ifndef NUMPY_LAYER_FFT_H
#define NUMPY_LAYER_FFT_H

#include "api.h"

PyObject *fft_stage(PyObject *module, PyObject *arguments);

#endif
