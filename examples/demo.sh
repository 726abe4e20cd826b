#!/bin/sh
# The product's main jobs on the example data. Usage: sh examples/demo.sh OUTPUT_FOLDER
set -eu
out="${1:-demo-output}"
mkdir -p "$out"

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}
# Status 1 means "done, and something is wrong", which these examples are made to show.
show_faults() {
  show "$@" || [ $? = 1 ]
}

show pyported fit examples/data/sensors.csv --degree 6 --lambda 100 --lambda 1 --lambda 0 \
  --cross-check --plot "$out/fit.png" --force
show_faults pyported check examples/submission
python examples/class_download.py "$out" >/dev/null
show_faults pyported grade "$out/submissions.zip" -a ex2 -o "$out/graded" \
  --gradebook "$out/canvas-export.csv"
show pyported migrate octave_ref/logistic -a ex2 --functions-only -o "$out/ex2-python"
