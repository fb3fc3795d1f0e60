/* The OpenGL 3.3 functions in use, for the one context that a process has. */
#ifndef LIFE_RENDER_GL_H
#define LIFE_RENDER_GL_H

#include "life/render/symbols.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#define GL_FUNCTIONS(X)          \
    X(glAttachShader)            \
    X(glBeginQuery)              \
    X(glBindBuffer)              \
    X(glBindFramebuffer)         \
    X(glBindRenderbuffer)        \
    X(glBindVertexArray)         \
    X(glBufferData)              \
    X(glBufferSubData)           \
    X(glCheckFramebufferStatus)  \
    X(glClear)                   \
    X(glClearColor)              \
    X(glCompileShader)           \
    X(glCreateProgram)           \
    X(glCreateShader)            \
    X(glDeleteShader)            \
    X(glDrawArrays)              \
    X(glEnableVertexAttribArray) \
    X(glEndQuery)                \
    X(glFinish)                  \
    X(glFlush)                   \
    X(glFramebufferRenderbuffer) \
    X(glGenBuffers)              \
    X(glGenFramebuffers)         \
    X(glGenQueries)              \
    X(glGenRenderbuffers)        \
    X(glGenVertexArrays)         \
    X(glGetError)                \
    X(glGetProgramInfoLog)       \
    X(glGetProgramiv)            \
    X(glGetQueryObjectui64v)     \
    X(glGetString)               \
    X(glGetUniformLocation)      \
    X(glLinkProgram)             \
    X(glPointSize)               \
    X(glReadPixels)              \
    X(glRenderbufferStorage)     \
    X(glShaderSource)            \
    X(glUniform2i)               \
    X(glUniform4f)               \
    X(glUniform4i)               \
    X(glUseProgram)              \
    X(glVertexAttribIPointer)    \
    X(glViewport)

struct gl_functions {
    GL_FUNCTIONS(SYMBOL_POINTER)
};

extern struct gl_functions gl;

/* Fills `gl` once a context is current. */
bool gl_load(symbol_finder *find, struct speedup_error *error);

/* Fails if any call has failed since the last check. `task` completes "cannot ...". */
bool gl_check(const char *task, struct speedup_error *error);

#endif
