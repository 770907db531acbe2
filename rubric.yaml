# Every key is described in docs/author/rubric.md.
title: "Homework 3: LMMSE, eigenanalysis and polynomial regression"
reference: assignments/regression/key
starter: assignments/regression/starter

parameters:
  joint_covariance: [[5, 2], [2, 4]]  # Problem 1, ordered (X, Y); X may be a vector
  covariance: [[4, -1, 2], [-1, 5, -1], [2, -1, 3]]  # Problem 2
  modes: 2
  signal: [0.5, 0.4, -0.3, 0.2]  # Problem 3, in ascending powers
  noise: 0.1
  interval: [0, 1]
  points: 1000
  train_points: 700
  degrees: [3, 5, 7, 9]
  ridge_degree: 5
  alphas: [0.1, 1, 10]
  tolerances:
    backward_error: 1e-11  # of weights, in the normal equations
    noise_level: 0.02  # relative; lets 0.32 pass for the root of 0.1
    coefficients: 1e-6
    false_rejection: 1e-4  # of each statistical check

files:
  program: {path: q3/regression.py, role: program}
  coeff: {path: q3/coeff.txt, role: output}
  q1: {path: q1/q1.pdf, role: document}
  q2: {path: q2/q2.pdf, role: document}
  q3: {path: q3/q3.pdf, role: document}
  answers: {path: answers.yaml, role: answer_sheet}
  tests: {path: q3/test_interfaces.py}
  readme: {path: README.md}
  requirements: {path: requirements.txt}

packages: [pandas, seaborn, scikit-learn]
limits: {seconds: 30, memory_mb: 1024, processes: 64, output_kb: 4096, disk_mb: 128}
runs:
  hidden: 1
  most_hidden: 20
  largest_array: 4000  # keep this at four times `points`

# Delete a reading to stop accepting it.
readings:
  grid: The points are evenly spaced.
  random-draws: The points are drawn at random, sorted or not.
  shuffled: The points are shuffled before the split.
  noise-variance: N(0, 0.1) gives the variance.
  noise-std: N(0, 0.1) gives the standard deviation.
  best-of-all-fits: The best model may also be an unregularised fit, or have an extra alpha.
  fresh-data: Part B draws the data again.

mistakes:
  x-and-y-swapped: Check which entry of K is the variance of X, and which variable is being estimated.
  kept-modes-summed: The error comes from what the approximation leaves out, not from what it keeps.
  own-machine-path: The rest of your work was graded as usual.
  wrong-sampling: The sample points do not match the handout. Check their number, interval and distribution.
  wrong-signal: The clean signal differs from f(t). Check each term's sign, factor and power.
  wrong-noise: The noise does not have the handout's distribution. Check what your generator's arguments mean.
  library-fit: The weights come from a library's fit. Form the normal equations and solve them.
  wrong-split: The training or test points are not the ones that the handout asks for.
  fit-on-all-points: The weights were fitted on the test points too.
  degree-off-by-one: Count the columns of your design matrix against the degree.
  wrong-degree: Part B uses another degree than the handout asks for.
  rmse: A square root is taken of the mean squared error.
  sum-of-squares: The squared errors are not divided by the number of points in their own set.
  test-on-training-data: The test MSE is computed on the training points.
  conditioning-of-x: X and X'X do not have the same condition number.
  alpha-missing: The fits do not change with alpha.
  alpha-misplaced: Alpha enters the equations in the wrong place.
  alpha-rescaled: The penalty is not the handout's alpha. Check for an extra factor or power.
  best-by-training-mse: The model is chosen by its training error.
  last-model-saved: The last model that was fitted is saved, whether or not it is the best.
  not-the-best-model: Compare the test errors, and save the weights that go with the lowest.
  typed-choice: Let the program choose the best model, so that the choice follows the data.
  descending-order: The coefficients are in the opposite order to the handout's design matrix.
  stale-coefficients: The coeff.txt handed in does not come from the program handed in. Run it again.
  pasted: The numbers are typed into the program, not computed by it.

items:
  - id: files
    title: The files follow the handout's layout
    points: 2
    visibility: visible
    check: {kind: layout, require: [program, coeff, q1, q2, q3, tests, readme, requirements]}

  - id: q1.weight
    title: The optimal weight is right
    points: 4
    check: {kind: array, answer: weight}
    written: {file: q1, problem: 1, part: a, symbols: [w, Y], words: [weight, estimator], times: X}
    partial_credit: {x-and-y-swapped: 0.5}
  - id: q1.mmse
    title: The minimum MSE is right
    points: 4
    check: {kind: scalar, answer: mmse, follows: {q1.weight: []}}
    written:
      file: q1
      problem: 1
      part: b
      symbols:
        [MMSE, MSE, LMMSE, J, ξ, ε, ε^2, e_min, σ_e^2, σ_ε^2, σ_min^2,
         "E[e^2]", "E[ε^2]", "E[(Y - Y)^2]", "E[(Y - wX)^2]"]
      words: [MMSE, MSE, error]
      ignore: [RMSE, root, deviation, dB, relative, normali, reduction]
    partial_credit: {x-and-y-swapped: 0.5}
  - id: q1.work
    title: The work for parts a and b is shown
    points: 3
    check: {kind: manual, file: q1}
    model_answer: >-
      The error is orthogonal to X (or the MSE's derivative is zero), so w = Cov(X, Y) / Var(X).
      Putting w back gives MMSE = Var(Y) - w Cov(X, Y).
  - id: q1.proof
    title: The linear estimator is shown to be the conditional mean
    points: 5
    check: {kind: manual, file: q1}
    part: c
    entries:
      not-independent: {deduction: 2, comment: Say why uncorrelated implies independent here.}
      no-conclusion: {deduction: 1, comment: "The last step, to E[Y | X] = wX, is missing."}
      no-proof: {deduction: 5, comment: The claim is stated but not shown.}
    model_answer: >-
      Y - wX and X are jointly Gaussian and uncorrelated, hence independent. So E[Y - wX | X] = 0, and
      E[Y | X] = wX. Completing the square in the conditional density is as good.
  - id: q1.non_gaussian
    title: The non-Gaussian case is explained
    points: 4
    check: {kind: manual, file: q1}
    part: d
    entries:
      changes: {deduction: 2, comment: The linear estimator and its MSE depend on K alone.}
      no-nonlinear: {deduction: 2, comment: Say whether a nonlinear estimator could do better.}
    model_answer: >-
      The weight and its MSE depend on K alone, so both stay the same. A nonlinear estimator may now do better.

  - id: q2.eigenvalues
    title: The eigenvalues are right
    points: 4
    check: {kind: eigenpairs, answer: eigenpairs, compare: values}
    written: {file: q2, problem: 2, part: a, symbols: [λ], words: [eigenvalue]}
  - id: q2.eigenvectors
    title: The eigenvectors are right and orthonormal
    points: 4
    check: {kind: eigenpairs, answer: eigenpairs, compare: vectors}
    written: {file: q2, problem: 2, part: a, symbols: [e, v, u, q, φ], words: [eigenvector]}
  - id: q2.work
    title: The work for part a is shown
    points: 2
    check: {kind: manual, file: q2}
    model_answer: The roots of det(K - λI) = 0, then (K - λI)e = 0 for each, scaled to unit length.
  - id: q2.spectral
    title: The spectral decomposition is shown
    points: 3
    check: {kind: manual, file: q2, answer: spectral_terms}
    part: b
    model_answer: KE = EΛ with E orthogonal, so K = EΛE' = Σ λ_k e_k e_k'. The expected values are the terms.
  - id: q2.kl
    title: The Karhunen-Loève expansion is given
    points: 3
    check: {kind: manual, file: q2}
    part: c
    model_answer: X = Σ Z_k e_k with Z_k = e_k'X. Then E[Z_j Z_k] = e_j'Ke_k, which is λ_k for j = k and otherwise 0.
  - id: q2.approximation
    title: The approximation by the dominant modes is given
    points: 3
    check: {kind: manual, file: q2, answer: projector}
    part: d
    model_answer: Keep the terms Z_k e_k of the largest eigenvalues. The expected value is the matrix that does so.
  - id: q2.mse
    title: The approximation's MSE is right
    points: 3
    check: {kind: scalar, answer: truncation_mse}
    written:
      file: q2
      problem: 2
      part: e
      symbols: [MSE, MMSE, J, ξ, ε, ε^2, "E[|X - X|^2]", "E|X - X|^2", "E[|e|^2]", "E[|ε|^2]"]
      words: [MSE, error]
      ignore: [RMSE, root, deviation, dB, relative, normali, fraction]
      element: {symbol: λ, of: q2.eigenvalues}

  - id: q3.runs
    title: The program finishes within its limits
    points: 3
    visibility: visible
    check: {kind: runs, hidden_runs: false}
    partial_credit: {own-machine-path: 0.5}
  - id: q3.interface
    title: The coeff.txt handed in comes from the program
    points: 2
    check: {kind: pytest, path: assignments/regression/key/test_interface.py, hidden_runs: false}
    partial_credit: {stale-coefficients: 0.5}
  - id: q3.data
    title: The data has the right points, signal and noise
    points: 5
    check: {kind: steps, steps: [samples], hidden_runs: false}
    partial_credit: {wrong-sampling: 0.5, wrong-signal: 0.5, wrong-noise: 0.5}
  - id: q3.method
    title: The normal equations are formed and solved
    points: 3
    check: {kind: custom, function: judge_method, steps: [samples], hidden_runs: false}
  - id: q3.fit
    title: Each degree is fitted to the training points
    points: 6
    check: {kind: steps, steps: [weights]}
    partial_credit: {wrong-split: 0.5, fit-on-all-points: 0.25, degree-off-by-one: 0.5}
  - id: q3.mse
    title: Training and test MSE are right for each degree
    points: 6
    check:
      kind: steps
      steps: [train_mse, test_mse]
      labels: {train_mse: &train [train, training], test_mse: &test [test, testing]}
    partial_credit: {rmse: 0.5, sum-of-squares: 0.5, test-on-training-data: 0.5, wrong-split: 0.5}
  - id: q3.conditioning
    title: The conditioning of both matrices is checked
    points: 3
    check: {kind: custom, function: judge_conditioning, steps: [samples], hidden_runs: false}
  - id: q3.ridge
    title: The regularised fits and their MSEs are right
    points: 6
    check:
      kind: steps
      steps: [ridge_weights, ridge_train_mse, ridge_test_mse]
      labels: {ridge_train_mse: *train, ridge_test_mse: *test}
    partial_credit:
      alpha-misplaced: 0.25
      alpha-rescaled: 0.5
      wrong-degree: 0.5
      fit-on-all-points: 0.5
      # These have usually cost points in Part A already.
      degree-off-by-one: 0.75
      wrong-split: 0.75
      rmse: 0.75
      sum-of-squares: 0.75
      test-on-training-data: 0.75
  - id: q3.coeff
    title: coeff.txt holds the best ridge model
    points: 8
    check: {kind: custom, function: judge_coefficients, steps: [ridge_test_mse]}
    partial_credit:
      descending-order: 0.75
      typed-choice: 0.5
      best-by-training-mse: 0.5
      last-model-saved: 0.25
      not-the-best-model: 0.25
  - id: q3.plots
    title: The plots show the fits and both MSE curves
    points: 6
    check: {kind: custom, function: judge_plots, steps: [samples], hidden_runs: false}
  - id: q3.discussion
    title: Conditioning, bias and variance are discussed
    points: 8
    check: {kind: manual, file: q3}
    entries:
      no-conditioning: {deduction: 3, comment: Conditioning is not discussed.}
      no-trade-off: {deduction: 3, comment: The trade between bias and variance is not explained.}
      no-numbers: {deduction: 2, comment: The argument does not cite your own results.}
    model_answer: >-
      X'X gets worse conditioned with the degree, and alpha lifts its smallest eigenvalue. A cubic is unbiased
      here, so higher degrees add only variance, most of all where the test points lie beyond the training points.
      Alpha trades that variance for bias. The noise is a floor under the test MSE. The argument should cite the
      student's own numbers.

verify:
  solution: assignments/regression/solution
  samples: assignments/regression/samples
  labels: assignments/regression/labels.yaml
