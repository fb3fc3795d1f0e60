CFLAGS ?= -O2 -Wall

all: pi_serial pi_openmp
# For the CUDA program, which needs nvcc:
#cuda all: pi_cuda

pi_serial: pi.c
	$(CC) $(CFLAGS) -o $@ $<

pi_openmp: pi.c
	$(CC) $(CFLAGS) -fopenmp -o $@ $<

pi_cuda: pi.cu
	nvcc -O2 -o $@ $<

.PHONY: all
