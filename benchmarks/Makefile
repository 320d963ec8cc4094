# `make -C benchmarks` builds and runs the C benchmark. It needs no Python.
# `make -C benchmarks cuda` does the same for the CUDA check and benchmark.
BUILD := ../build/benchmarks
INCLUDE := ../src/double32_dtype/include
FLAGS := -std=c11 -O3 -ffp-contract=off -fno-math-errno -DD32_CONTRACTION_IS_OFF -I$(INCLUDE)
FLAGS += $(if $(findstring clang,$(shell $(CC) --version)),,-fschedule-insns -fsched-pressure)
VPATH := ../csrc/base ../csrc/bigint ../csrc/paths ../csrc/elementwise
SOURCES := kernels.c plain_double.c $(wildcard $(VPATH:=/*.c))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(notdir $(SOURCES)))

.PHONY: run cuda
run: $(BUILD)/kernels
	@$< $(ONLY)

cuda: $(BUILD)/cuda
	@$<

# Always rebuilt, since the flags are what it tests.
ARCH := native
.PHONY: $(BUILD)/cuda
$(BUILD)/cuda: cuda.cu
	@mkdir -p $(BUILD)
	nvcc -std=c++17 -O2 -arch=$(ARCH) $(NVCCFLAGS) -I$(INCLUDE) $< -o $@

$(BUILD)/kernels: $(OBJECTS)
	$(CC) $^ -lm -pthread -o $@

$(BUILD)/plain_double.o: FLAGS += -march=native

$(BUILD)/%.o: %.c
	@mkdir -p $(BUILD)
	$(CC) $(FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(OBJECTS:.o=.d)
