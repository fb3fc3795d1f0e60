#include "life/render/gl.h"

struct gl_functions gl;

bool gl_load(symbol_finder *find, struct speedup_error *error)
{
    static const char *const names[] = {GL_FUNCTIONS(SYMBOL_NAME) NULL};
    return symbols_from_driver(find, names, &gl, error);
}

bool gl_check(const char *task, struct speedup_error *error)
{
    const GLenum code = gl.glGetError();
    return code == GL_NO_ERROR || SPEEDUP_FAIL(error, "cannot %s: OpenGL error 0x%04x", task, code);
}
