report_sources = files(
  'case_csv.c',
  'document.c',
  'page.c',
  'report.c',
  'request.c',
  'suite.c',
)
subdir('compare')
subdir('figure')
subdir('search')
subdir('standard')
subdir('table')
subdir('text')

# The styles and macros become C strings, a line each, so that the program needs no files beside it.
plots = meson.project_source_root() / 'plots'
embedded = configuration_data()
foreach name, file : {
  'GNUPLOT': plots / 'style.gp',
  'CSS': plots / 'report.css',
  'FIT': 'table/fit.tex',
  'FLOAT': 'table/float.tex',
  'BARE': 'table/bare.tex',
}
  text = import('fs').read(file).strip()
  text = text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n",\n    "')
  embedded.set(name, '"' + text + '\\n"')
endforeach
foreach file : ['text/styles.c.in', 'table/latex_macros.c.in']
  report_sources += configure_file(input: file, output: '@BASENAME@', configuration: embedded)
endforeach
