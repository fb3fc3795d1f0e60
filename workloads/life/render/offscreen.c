#include "life/render/offscreen.h"

#include "base/error.h"
#include "life/render/gl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

#define EGL_FUNCTIONS(X)     \
    X(eglBindAPI)            \
    X(eglChooseConfig)       \
    X(eglCreateContext)      \
    X(eglDestroyContext)     \
    X(eglGetPlatformDisplay) \
    X(eglGetProcAddress)     \
    X(eglInitialize)         \
    X(eglMakeCurrent)        \
    X(eglReleaseThread)      \
    X(eglTerminate)

static struct {
    EGL_FUNCTIONS(SYMBOL_POINTER)
} egl;

/* The display is found once, but is initialised only while it has a context. */
static EGLDisplay chosen_display;
static EGLContext context;
static bool reports_resets; /* of the context */
static bool is_lost;        /* since offscreen_start */

enum { MOST_DEVICES = 32 };

bool offscreen_probe(struct speedup_error *error)
{
    static const char *const names[] = {EGL_FUNCTIONS(SYMBOL_NAME) NULL};
    return symbols_from_library("libEGL.so.1", names, &egl, error) ||
           FAIL_WITHIN(error, "no OpenGL: ");
}

/* Not every driver offers a context that reports resets. */
static bool create_context(EGLDisplay display, EGLConfig config)
{
#define VERSION EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3
    static const EGLint reporting[] = {VERSION, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                       EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    static const EGLint plain[] = {VERSION, EGL_NONE};
    context = egl.eglCreateContext(display, config, EGL_NO_CONTEXT, reporting);
    reports_resets = context != EGL_NO_CONTEXT;
    if (!context)
        context = egl.eglCreateContext(display, config, EGL_NO_CONTEXT, plain);
    return context != EGL_NO_CONTEXT;
}

static bool make_current(EGLDisplay display)
{
    static const EGLint wanted_config[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    return egl.eglBindAPI(EGL_OPENGL_API) &&
           egl.eglChooseConfig(display, wanted_config, &config, 1, &count) && count > 0 &&
           create_context(display, config) &&
           egl.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

/* Nothing is left to do with a context or a display that will not go. */
static void close_display(EGLDisplay display)
{
    (void)egl.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context)
        (void)egl.eglDestroyContext(display, context);
    (void)egl.eglTerminate(display);
    (void)egl.eglReleaseThread();
    context = EGL_NO_CONTEXT;
}

static bool open_display(EGLDisplay display)
{
    if (!display || !egl.eglInitialize(display, NULL, NULL))
        return false;
    if (!make_current(display)) {
        close_display(display);
        return false;
    }
    chosen_display = display;
    return true;
}

static bool try_display(EGLenum platform, void *device)
{
    return open_display(egl.eglGetPlatformDisplay(platform, device, NULL));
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
    is_lost = chosen_display && !open_display(chosen_display);
    if (is_lost)
        return SPEEDUP_FAIL(error, "cannot create another OpenGL context");
    if (!chosen_display && !try_every_display())
        return SPEEDUP_SKIP(error, "no OpenGL: EGL finds no device or driver for version 3.3");
    return gl_load(egl.eglGetProcAddress, error) && bind_framebuffer(width, height, error);
}

/* A driver reports a reset only while it lasts, or once. */
bool offscreen_is_lost(void)
{
    if (!is_lost && context && reports_resets) {
        const PFNGLGETGRAPHICSRESETSTATUSPROC status =
            (PFNGLGETGRAPHICSRESETSTATUSPROC)egl.eglGetProcAddress("glGetGraphicsResetStatus");
        is_lost = status && status() != GL_NO_ERROR;
    }
    return is_lost;
}

static bool is_blank(const uint32_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pixels[i] >> 24 != 0)
            return false;
    return true;
}

/* Not every loss is reported. A lost context then writes nothing, or the zeros of a framebuffer
 * that went with it, so the pixels start transparent and must not all end so. */
bool offscreen_read(int width, int height, uint32_t *pixels, struct speedup_error *error)
{
    const size_t count = (size_t)width * (size_t)height;
    memset(pixels, 0, count * sizeof *pixels);
    gl.glReadPixels(0, 0, width, height, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
    if (!offscreen_is_lost() && !gl_check("read the frame back", error))
        return false;
    is_lost |= is_blank(pixels, count);
    return !is_lost || SPEEDUP_FAIL(error, "the OpenGL context was lost");
}

void offscreen_stop(void)
{
    if (context)
        close_display(chosen_display);
    is_lost = false;
}
