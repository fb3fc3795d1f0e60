report_sources = files(
  'axis.c',
  'case_tables.c',
  'caveats_table.c',
  'chart.c',
  'chart_axes.c',
  'chart_curves.c',
  'chart_texts.c',
  'compare.c',
  'compare_csv.c',
  'compare_inputs.c',
  'compare_tables.c',
  'default_figures.c',
  'digits.c',
  'document.c',
  'drawing.c',
  'escape.c',
  'gnuplot_data.c',
  'gnuplot_plot.c',
  'gnuplot_script.c',
  'headline_table.c',
  'machine_table.c',
  'palette.c',
  'pivot.c',
  'published_table.c',
  'report.c',
  'request.c',
  'summary_csv.c',
  'sweep_tables.c',
  'table.c',
  'table_console.c',
  'table_csv.c',
  'table_html.c',
  'table_latex.c',
  'table_markdown.c',
  'wording.c',
)

# The styles become C strings, a line each, so that the program needs no files beside it.
styles = configuration_data()
foreach name, file : {'GNUPLOT': 'style.gp', 'CSS': 'report.css'}
  text = import('fs').read(meson.project_source_root() / 'plots' / file).strip()
  text = text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n",\n    "')
  styles.set(name, '"' + text + '\\n"')
endforeach
report_sources += configure_file(input: 'styles.c.in', output: 'styles.c', configuration: styles)
