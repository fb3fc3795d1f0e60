# The folder that holds speedup/workload.h; `pkg-config --cflags speedup` also names it.
SPEEDUP_INCLUDE ?= @INCLUDE@
CFLAGS ?= -O2 -Wall

# For the CUDA implementation, which needs nvcc:
#cuda CUDA_OBJECTS = heat_cuda.o

ifdef CUDA_OBJECTS
CPPFLAGS += -DHAVE_CUDA
# nvcc links CUDA's runtime statically, so the plug-in also loads where there is no driver.
LINK = nvcc -ccbin $(CC) -Xcompiler -fopenmp
else
LINK = $(CC) -fopenmp
endif

libheat.so: heat.o $(CUDA_OBJECTS)
	$(LINK) -shared -o $@ $^

heat.o: heat.c heat.h
	$(CC) $(CPPFLAGS) $(CFLAGS) -I$(SPEEDUP_INCLUDE) -fopenmp -fPIC -c -o $@ $<

heat_cuda.o: heat_cuda.cu heat.h
	nvcc -O2 -I$(SPEEDUP_INCLUDE) -Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics -c -o $@ $<
