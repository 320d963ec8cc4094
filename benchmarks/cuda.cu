/* Checks the device's bits against the host's, and times it beside float and double.
 *
 * Usage: make -C benchmarks cuda [NVCCFLAGS=--use_fast_math] */
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include <double32.h>

#include "../csrc/paths/operations.h"

constexpr int CHECKED = 1 << 17, TIMED = 1 << 24, THREADS = 256, BLOCKS = 4096, REPEATS = 256;

static void require(cudaError_t status)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(2);
    }
}

static void finish()
{
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
}

template <typename T> static T *shared_array(int count)
{
    T *array;
    require(cudaMallocHost(&array, count * sizeof(T)));
    return array;
}

/* Each row of the table runs on x, y and z, or on what it takes of them, and gives one pair. */
#define ARGUMENTS_P x
#define ARGUMENTS_PP x, y
#define ARGUMENTS_PPP x, y, z
#define ARGUMENTS_PI x, d32w_exponent(y.hi)
#define ARGUMENTS_PL ARGUMENTS_PI
#define ARGUMENTS_PD x, y
#define ARGUMENTS_W x.hi
#define ARGUMENTS_WW x.hi, y.hi
#define ARGUMENTS_WWW x.hi, y.hi, z.hi
#define ARGUMENTS_I d32w_bits(x.hi)
#define ARGUMENTS_D x

D32_FN d32 as_pair(d32 x) { return x; }
D32_FN d32 as_pair(float word) { return d32_word(word); }
D32_FN d32 as_pair(int n) { return d32_word((float)n); }
D32_FN d32 as_pair(d32_couple both) { return both.first - both.second; }
D32_FN d32 as_pair(d32_fraction_and_exponent parts) { return parts.fraction + parts.exponent; }

#define DEFINE(name, in, out, function, ...)                          \
    struct name##_call {                                              \
        __host__ __device__ d32 operator()(d32 x, d32 y, d32 z) const \
        {                                                             \
            return as_pair(function(ARGUMENTS_##in));                 \
        }                                                             \
    };
OPERATIONS(DEFINE)

template <typename Call> __global__ void apply(const d32 *operands, d32 *results)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    results[i] = Call()(operands[i], operands[i + 1], operands[i + 2]);
}

template <typename Call> static int differences(const char *name, const d32 *operands, d32 *results)
{
    apply<Call><<<CHECKED / THREADS, THREADS>>>(operands, results);
    finish();
    int count = 0;
    for (int i = 0; i < CHECKED; i++) {
        d32 host = Call()(operands[i], operands[i + 1], operands[i + 2]);
        count += std::memcmp(&host, &results[i], sizeof host) != 0;
    }
    if (count)
        std::printf("%s: %d of %d results differ from the host's\n", name, count, CHECKED);
    return count;
}

__global__ void self_check(float one, int *faults) { *faults = d32_self_check(one); }

/* Half of the operands span the whole range, and a tenth are special values. */
static bool check_bits()
{
    const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, -1, 2, 0.5, 0x1p-149};
    std::mt19937 random;
    std::uniform_real_distribution<double> uniform(-2, 2);
    d32 *operands = shared_array<d32>(CHECKED + 2), *results = shared_array<d32>(CHECKED);
    for (int i = 0; i < CHECKED + 2; i++) {
        int exponent = random() % 2 ? (int)(random() % 277) - 149 : (int)(random() % 13) - 6;
        operands[i] = d32_from_double(random() % 10 ? std::ldexp(uniform(random), exponent)
                                                    : specials[random() % 10]);
    }
    int *faults = shared_array<int>(1), wrong = 0;
    self_check<<<1, 1>>>(1, faults);
    finish();
#define CHECK(name, in, out, function, properties, doc)   \
    if ((properties) & (IN_NUMPY | IN_PACKAGE | IN_FAST)) \
        wrong += differences<name##_call>(#name, operands, results);
    OPERATIONS(CHECK)
    std::printf("self-check faults: %d; results that differ from the host's: %d\n", *faults, wrong);
    return !*faults && !wrong;
}

__device__ float exponential(float x) { return expf(x); }
__device__ double exponential(double x) { return exp(x); }
__device__ d32 exponential(d32 x) { return d32_exp(x); }

template <typename T> __device__ T number(float value) { return value; }
template <> __device__ d32 number<d32>(float value) { return d32_from_float(value); }

enum Operation { ADD, MULTIPLY, DIVIDE, EXP, DOT };

template <typename T> __global__ void fill(T *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = number<T>(1) + number<T>(i % 1000) / number<T>(3e6f);
}

/* DOT streams two arrays from memory and leaves a sum for each thread; the others repeat one
 * operation in registers. */
template <typename T, Operation operation> __global__ void work(const T *x, const T *y, T *out)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    T value = x[thread], other = y[thread];
    if (operation == DOT)
        for (int i = thread; i < TIMED; i += BLOCKS * THREADS)
            value += x[i] * y[i];
    else
        for (int i = 0; i < REPEATS; i++)
            value = operation == ADD        ? value + other
                    : operation == MULTIPLY ? value * other
                    : operation == DIVIDE   ? value / other
                                            : exponential(-value);
    out[thread] = value;
}

/* Operations per nanosecond, at the best of five runs. */
template <typename T, Operation operation> static double throughput()
{
    T *memory;
    cudaEvent_t start, stop;
    require(cudaMalloc(&memory, 3 * sizeof(T) * TIMED));
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&stop));
    fill<<<2 * TIMED / THREADS, THREADS>>>(memory);
    float best = INFINITY, milliseconds;
    for (int run = 0; run < 5; run++) {
        require(cudaEventRecord(start));
        work<T, operation><<<BLOCKS, THREADS>>>(memory, memory + TIMED, memory + 2 * TIMED);
        require(cudaEventRecord(stop));
        finish();
        require(cudaEventElapsedTime(&milliseconds, start, stop));
        best = std::fmin(best, milliseconds);
    }
    require(cudaFree(memory));
    return (operation == DOT ? TIMED : 1.0 * BLOCKS * THREADS * REPEATS) / (best * 1e6);
}

template <Operation operation> static void print_row(const char *name)
{
    std::printf("%-10s %10.1f %10.1f %10.1f\n", name, throughput<float, operation>(),
                throughput<double, operation>(), throughput<d32, operation>());
}

int main()
{
    cudaDeviceProp device;
    require(cudaGetDeviceProperties(&device, 0));
    std::printf("%s\n", device.name);
    bool agrees = check_bits();
    std::printf("%-10s %10s %10s %10s\n", "per ns", "float", "double", "double32");
    print_row<ADD>("add");
    print_row<MULTIPLY>("multiply");
    print_row<DIVIDE>("divide");
    print_row<EXP>("exp");
    print_row<DOT>("dot");
    return !agrees;
}
