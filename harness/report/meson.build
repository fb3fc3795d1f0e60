report_sources = files(
  'appendix.c',
  'case_csv.c',
  'claims.c',
  'commands.c',
  'document.c',
  'page.c',
  'report.c',
  'request.c',
  'suite.c',
  'values.c',
)
subdir('compare')
subdir('explain')
subdir('figure')
subdir('search')
subdir('standard')
subdir('table')
subdir('text')

# Each file becomes an array of C strings, which text/embedded.h declares.
fs = import('fs')
plots = meson.project_source_root() / 'plots'
arrays = ''
foreach file : [plots / 'style.gp', plots / 'report.css', 'table/fit.tex', 'table/float.tex', 'table/bare.tex', 'values.tex']
  lines = fs.read(file).strip().replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n",\n    "')
  arrays += 'const char *const embedded_@0@[] = {\n    "'.format(fs.name(file).underscorify())
  arrays += lines + '\\n",\n    NULL,\n};\n'
endforeach
report_sources += configure_file(input: 'text/embedded.c.in', output: '@BASENAME@', configuration: {'ARRAYS': arrays})
