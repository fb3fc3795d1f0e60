/* Each vertex carries a tile's 64 pixels and is drawn as a point of 8 x 8, in which the fragment
 * shader picks its own bit. A vertex per pixel would give the same picture for 64 times the vertex
 * work, which is most of what a frame costs without a GPU. */
#include "life/render/canvas.h"

#include "life/render/gl.h"
#include "life/render/palette.h"

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in uvec2 tile;\n"
    "uniform ivec2 frame;\n"
    "flat out uvec2 pixels;\n"
    "void main() {\n"
    "    ivec2 tiles = (frame + 7) / 8;\n"
    "    vec2 place = vec2(gl_VertexID % tiles.x, gl_VertexID / tiles.x);\n"
    "    vec2 centre = (place + 0.5) / vec2(tiles) * 2.0 - 1.0;\n"
    "    gl_Position = vec4(centre.x, -centre.y, 0.0, 1.0);\n"
    "    pixels = tile;\n"
    "}\n";

static const char fragment_shader[] =
    "#version 330 core\n"
    "flat in uvec2 pixels;\n"
    "uniform ivec2 frame;\n"
    "uniform ivec4 covered;\n"
    "uniform vec4 alive, dead, outside;\n"
    "out vec4 colour;\n"
    "void main() {\n"
    "    ivec2 at = ivec2(gl_FragCoord.x, float(frame.y) - gl_FragCoord.y);\n"
    "    uint half_tile = (at.y & 4) == 0 ? pixels.x : pixels.y;\n"
    "    bool is_lit = (half_tile >> ((at.y & 3) * 8 + (at.x & 7)) & 1u) != 0u;\n"
    "    bool is_inside = all(greaterThanEqual(at, covered.xy)) && all(lessThan(at, covered.zw));\n"
    "    colour = is_lit ? alive : is_inside ? dead : outside;\n"
    "}\n";

static void attach_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = gl.glCreateShader(stage);
    gl.glShaderSource(shader, 1, &source, NULL);
    gl.glCompileShader(shader);
    gl.glAttachShader(program, shader);
    gl.glDeleteShader(shader);
}

/* A shader that does not compile fails the link. */
static bool link_program(GLuint program, struct speedup_error *error)
{
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    gl.glLinkProgram(program);
    GLint is_linked = GL_FALSE;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked)
        return true;
    char log[512] = "";
    gl.glGetProgramInfoLog(program, sizeof log, NULL, log);
    return SPEEDUP_FAIL(error, "cannot build the shaders: %s", log);
}

static void set_colour(GLuint program, const char *name, unsigned rgb)
{
    gl.glUniform4f(gl.glGetUniformLocation(program, name), (float)(rgb >> 16) / 255,
                   (float)(rgb >> 8 & 0xff) / 255, (float)(rgb & 0xff) / 255, 1);
}

bool canvas_open(struct canvas *canvas, struct speedup_error *error)
{
    const GLuint program = gl.glCreateProgram();
    if (!link_program(program, error))
        return false;
    gl.glUseProgram(program);
    set_colour(program, "alive", COLOUR_ALIVE);
    set_colour(program, "dead", COLOUR_DEAD);
    set_colour(program, "outside", COLOUR_OUTSIDE);
    canvas->frame_uniform = gl.glGetUniformLocation(program, "frame");
    canvas->covered_uniform = gl.glGetUniformLocation(program, "covered");
    canvas->renderer = (const char *)gl.glGetString(GL_RENDERER);
    if (!canvas->renderer)
        return SPEEDUP_FAIL(error, "the OpenGL context names no renderer");

    GLuint vertex_array = 0;
    gl.glGenVertexArrays(1, &vertex_array);
    gl.glBindVertexArray(vertex_array);
    gl.glGenBuffers(1, &canvas->vertex_buffer);
    gl.glBindBuffer(GL_ARRAY_BUFFER, canvas->vertex_buffer);
    gl.glVertexAttribIPointer(0, 2, GL_UNSIGNED_INT, TILE_BYTES, NULL);
    gl.glEnableVertexAttribArray(0);
    gl.glPointSize(TILE_SIDE);
    return gl_check("set up drawing", error);
}

bool canvas_resize(const struct camera *camera, struct speedup_error *error)
{
    gl.glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(camera_tile_count(camera) * TILE_BYTES), NULL,
                    GL_DYNAMIC_DRAW);
    /* Whole tiles, from the top left: a point whose centre is outside the viewport is dropped. */
    const int height = camera_tiles(camera->y) * TILE_SIDE;
    gl.glViewport(0, camera->y.pixels - height, camera_tiles(camera->x) * TILE_SIDE, height);
    return gl_check("allocate the vertex buffer", error);
}

bool canvas_draw(const struct canvas *canvas, const struct camera *camera,
                 struct speedup_error *error)
{
    const struct span columns = camera_covered(camera->x);
    const struct span rows = camera_covered(camera->y);
    gl.glUniform2i(canvas->frame_uniform, camera->x.pixels, camera->y.pixels);
    gl.glUniform4i(canvas->covered_uniform, columns.first, rows.first, columns.end, rows.end);
    gl.glDrawArrays(GL_POINTS, 0, (GLsizei)camera_tile_count(camera));
    return gl_check("draw a frame", error);
}
