# Every key is described in docs/author/rubric.md, and every check in docs/author/checks.md.
title: The power method, best subspaces and regularised classifiers
reference: key
starter: starter
data: [data/sdata.csv, data/face_emotion_data.mat]  # generated; give a course's own files with --data

parameters:
  power_tolerance: 0.01
  tolerance: 1e-4  # relative, of drawn directions and of approximations
  folds: 8
  penalties: [0, 0.5, 1, 2, 4, 8, 16]

files:
  program: {path: "*", role: program, several: true}
  report: {path: report.pdf, role: document}

languages: [python, matlab]
packages: [pandas, seaborn, scikit-learn]
runs: {largest_array: 4000}  # keep this at four times the number of points

# Delete a reading to stop accepting it.
readings:
  first-best: The first parameter with the fewest validation mistakes is chosen.
  last-best: The last parameter with the fewest validation mistakes is chosen.
  least-squared-error: The parameter with the least squared validation error is chosen.
  ties-by-squared-error: The fewest mistakes decide, and then the squared error.
  other-tie-break: Another rule chooses, on the validation fold alone.
  own-folds: The eight folds are not consecutive examples.

mistakes:
  own-machine-path: The rest of your work was graded as usual.
  mean-not-removed: A subspace passes through the origin. Take the SVD after removing the mean point.
  mean-not-added: The approximation of the original data needs the mean added back.
  first-row-lost: The file has no header, so its first line is a point too.
  wrong-offset: The offset is the point that was subtracted from every row, the mean of the original data.
  wrong-singular-vector: NumPy returns V transposed, with the largest singular value's vector in row 0.
  singular-values-left-out: A column of U has unit length. The weights need the singular value too.
  signs-disagree: A singular vector and its weights must change sign together.
  not-squared: The handout asks for the squared Frobenius norm.
  wrong-singular-values: The squared error is the sum of the squares of all the singular values left out.
  mean-for-sum: The squared Frobenius norm is a sum over all entries, not a mean.
  one-parameter-for-all-splits: Each split chooses its own parameter, on its own validation fold.
  validation-error-reported: The fold that chose the parameter cannot also measure the error.
  chosen-on-test-fold: The test fold must have no say in the choice of the parameter.
  test-fold-in-training: Both held-out folds must be kept out of training.
  validation-fold-in-training: Both held-out folds must be kept out of training.
  best-not-reset: The best validation error must start afresh on each split.
  chosen-on-training-folds: Choose the parameter on a fold that was held out from training.
  worst-parameter-chosen: The best parameter has the fewest validation mistakes, not the most.
  parameter-left-out: Try every value that the handout lists, from the first to the last.
  wrong-formula: Check what stands in for the inverse of each singular value.
  splits-left-out: Each fold validates for each other fold, so a pair of folds counts in both orders.
  wrong-divisor: Divide each split's mistakes by the size of its test fold, then average over the splits.
  total-not-reset: Each method's total or list of errors must start empty.
  rejected-convention: The course does not accept this way of choosing the parameter.
  pasted: The numbers are typed into the program, not computed from the data files.

items:
  - id: files
    title: The code is handed in
    points: 2
    visibility: visible
    check: {kind: layout, require: [program]}
  - id: runs
    title: The program finishes within its limits
    points: 3
    visibility: visible
    check: {kind: runs, hidden_runs: false}
    partial_credit: {own-machine-path: 0.5}

  - id: q1.power
    title: The power method's convergence is shown
    points: 10
    check: {kind: manual, file: report, answer: count_power_iterations}
    model_answer: >-
      A = λ v1 v1', so Ab = λ (v1'b) v1, which is ±v1 once normalised. So b = (1, ..., 1)/√n converges in one
      iteration, unless it is orthogonal to v1. The expected values count iterations on an example.

  - id: q2.discussion
    title: The data's shape and the fits are discussed
    points: 8
    check: {kind: manual, file: report}
    model_answer: >-
      (a) The cloud is long and flat, but misses the origin, so it lies in no subspace. (b, c) With the mean
      removed it nearly does. (d) A line captures most of the spread. (i) The rank-two points lie in a plane
      through the mean, which captures the dominant components.
  - id: q2.expressions
    title: The errors are expressed by singular values
    points: 6
    check: {kind: manual, file: report}
    model_answer: (g) σ2² + σ3². (j) σ3².
  - id: q2.mean
    title: The offset b is the data's mean
    points: 5
    check:
      kind: custom
      function: judge_offset
      otherwise: {kind: array, answer: offset, rtol: 1e-4}
    partial_credit: {mean-not-removed: 0.5, first-row-lost: 0.5}
  - id: q2.direction
    title: The best one-dimensional subspace is right
    points: 7
    check:
      kind: custom
      function: judge_direction
      otherwise: {kind: direction, answer: direction, rtol: 1e-4}
    partial_credit: {mean-not-removed: 0.5, wrong-singular-vector: 0.25}
  - id: q2.plane
    title: The best plane is right
    points: 7
    check:
      kind: custom
      function: judge_plane
      otherwise: {kind: subspace, answer: plane, rtol: 1e-4}
    partial_credit: {mean-not-removed: 0.75, wrong-singular-vector: 0.5}
  - id: q2.weights
    title: The weights of both approximations are right
    points: 7
    check: {kind: custom, function: judge_weights, steps: [points]}
    partial_credit: {singular-values-left-out: 0.5, signs-disagree: 0.5}
  - id: q2.plots
    title: The plots show the plane's basis and the rank-two approximation
    points: 6
    check: {kind: custom, function: judge_plots, hidden_runs: false}
    partial_credit: {mean-not-added: 0.5}
  - id: q2.errors
    title: The squared errors of rank one and rank two are right
    points: 8
    check:
      kind: custom
      function: judge_errors
      otherwise:
        kind: numbers
        answer: errors
        rtol: 1e-4
        labels: [error, err, E, Frobenius, fro, residual]
        entry_labels: [[rank 1, rank one, E1], [rank 2, rank two, E2]]
        unless: [rate, ridge, relative, fraction, ratio, percent, singular, mistakes]
        follows: {q2.mean: [], q2.direction: [], q2.plane: [], q2.weights: []}
    partial_credit:
      not-squared: 0.5
      mean-for-sum: 0.5
      wrong-singular-values: 0.5
      # These have usually cost points above already.
      mean-not-removed: 0.75
      mean-not-added: 0.75

  - id: q3.svd
    title: The error rate of truncated SVD is right
    points: 13
    check: &rate
      kind: proportion
      answer: svd_rate
      data: face_emotion_data.mat
      resolution: 0.0011  # one mistake in 56 test folds of 16 examples
      labels: &svd [SVD, TSVD, trunc, 3a]
      not_about: &ridge [ridge, Tikhonov, RR, 3b]
      unless: [std, deviation, variance, min, max, median, train, lambda, λ, time]
      quantity: [error, rate]
      complement: [accuracy]
    partial_credit: &validation
      one-parameter-for-all-splits: 0.5
      validation-error-reported: 0.5
      chosen-on-test-fold: 0.5
      test-fold-in-training: 0.5
      validation-fold-in-training: 0.5
      chosen-on-training-folds: 0.5
      worst-parameter-chosen: 0.5
      wrong-formula: 0.5
      best-not-reset: 0.6
      parameter-left-out: 0.75
      splits-left-out: 0.75
      wrong-divisor: 0.75
      total-not-reset: 0.75
  - id: q3.ridge
    title: The error rate of ridge regression is right
    points: 13
    check: {<<: *rate, answer: ridge_rate, labels: *ridge, not_about: *svd}
    partial_credit: *validation
  - id: q3.derivation
    title: Ridge regression is expressed by the SVD, and the code uses it
    points: 5
    check: {kind: manual, file: report}
    model_answer: With X = UΣV', (X'X + λI)^-1 X'y = V diag(σ / (σ² + λ)) U'y.

verify:
  solution: solution
  samples: samples
  labels: labels.yaml
