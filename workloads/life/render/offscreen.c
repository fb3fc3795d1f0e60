#include "life/render/offscreen.h"

#include "base/error.h"
#include "life/render/gl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL_FUNCTIONS(X)     \
    X(eglBindAPI)            \
    X(eglChooseConfig)       \
    X(eglCreateContext)      \
    X(eglDestroyContext)     \
    X(eglGetPlatformDisplay) \
    X(eglGetProcAddress)     \
    X(eglInitialize)         \
    X(eglMakeCurrent)        \
    X(eglTerminate)

static struct {
    EGL_FUNCTIONS(SYMBOL_POINTER)
} egl;

/* The display is found once, and stays open. */
static EGLDisplay chosen_display;
static EGLContext context;

enum { MOST_DEVICES = 32 };

bool offscreen_probe(struct speedup_error *error)
{
    static const char *const names[] = {EGL_FUNCTIONS(SYMBOL_NAME) NULL};
    return symbols_from_library("libEGL.so.1", names, &egl, error) ||
           FAIL_WITHIN(error, "no OpenGL: ");
}

static bool make_current(EGLDisplay display)
{
    static const EGLint wanted_config[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint wanted_context[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                                            3, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (!egl.eglBindAPI(EGL_OPENGL_API) ||
        !egl.eglChooseConfig(display, wanted_config, &config, 1, &count) || count == 0)
        return false;
    context = egl.eglCreateContext(display, config, EGL_NO_CONTEXT, wanted_context);
    return context && egl.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static bool try_display(EGLenum platform, void *device)
{
    EGLDisplay display = egl.eglGetPlatformDisplay(platform, device, NULL);
    if (!display || !egl.eglInitialize(display, NULL, NULL))
        return false;
    if (make_current(display)) {
        chosen_display = display;
        return true;
    }
    context = EGL_NO_CONTEXT;
    (void)egl.eglTerminate(display);
    return false;
}

/* The engines compute on CUDA's device 0, which need not be the first that EGL lists. */
static bool is_cudas_device(EGLDeviceEXT device)
{
    const PFNEGLQUERYDEVICEATTRIBEXTPROC query =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)egl.eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLAttrib number = -1;
    return query && query(device, EGL_CUDA_DEVICE_NV, &number) && number == 0;
}

static bool try_every_display(void)
{
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)egl.eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list || !list(MOST_DEVICES, devices, &count))
        count = 0;
    for (EGLint i = 0; i < count; i++)
        if (is_cudas_device(devices[i]) && try_display(EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    for (EGLint i = 0; i < count; i++) /* Mesa lists its software device last */
        if (try_display(EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return try_display(EGL_PLATFORM_SURFACELESS_MESA, NULL);
}

static bool bind_framebuffer(int width, int height, struct speedup_error *error)
{
    GLuint pixels = 0;
    gl.glGenRenderbuffers(1, &pixels);
    gl.glBindRenderbuffer(GL_RENDERBUFFER, pixels);
    gl.glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    GLuint framebuffer = 0;
    gl.glGenFramebuffers(1, &framebuffer);
    gl.glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
    if (gl.glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return SPEEDUP_FAIL(error, "cannot create a framebuffer of %d x %d", width, height);
    return gl_check("create a framebuffer", error);
}

bool offscreen_start(int width, int height, struct speedup_error *error)
{
    if (!offscreen_probe(error))
        return false;
    if (chosen_display && !make_current(chosen_display))
        return SPEEDUP_FAIL(error, "cannot create another OpenGL context");
    if (!chosen_display && !try_every_display())
        return SPEEDUP_SKIP(error, "no OpenGL: EGL finds no device or driver for version 3.3");
    return gl_load(egl.eglGetProcAddress, error) && bind_framebuffer(width, height, error);
}

void offscreen_stop(void)
{
    /* Nothing is left to do with a context that will not go. */
    if (chosen_display && context) {
        (void)egl.eglMakeCurrent(chosen_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        (void)egl.eglDestroyContext(chosen_display, context);
    }
    context = EGL_NO_CONTEXT;
}
