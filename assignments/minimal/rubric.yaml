# Check this file with `grade verify`. `grade schema` prints a JSON Schema of its keys, for editors.
title: "Homework 1: summarising a signal"
reference: key.py
starter: starter
data: [data/signal.csv]

files:
  program: {path: homework.py, role: program}

limits: {seconds: 10}

mistakes:
  divided-by-n: The sample variance divides by n - 1.
  last-window-missing: The last full window is left out.
  pasted: The number is typed into the program, not computed by it.

items:
  - id: runs
    title: The program finishes within its limits
    points: 1
    visibility: visible
    check: {kind: runs}

  # A value: it is looked for in what the program prints and computes, under any name and format.
  - id: variance
    title: The sample variance of signal.csv is right
    points: 3
    check: {kind: scalar, answer: variance, labels: [variance, var]}
    partial_credit: {divided-by-n: 0.5}

  # A call: the student's function gets hidden arguments, and must match its namesake in key.py.
  - id: moving_average
    title: moving_average(x, width) averages every full window
    points: 4
    check: {kind: call, function: moving_average, arguments: signal_and_width}
    partial_credit: {last-window-missing: 0.5}

  # A pytest file: every test in it must pass.
  - id: standardise
    title: standardise(x) gives mean 0 and variance 1, and refuses a constant signal
    points: 2
    check: {kind: pytest, path: test_standardise.py}

verify:
  solution: solution
  samples: submissions
  labels: labels.yaml
