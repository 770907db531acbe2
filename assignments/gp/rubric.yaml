# Every key is described in docs/author/rubric.md, and every check in docs/author/checks.md.
title: Gaussian-process regression and the department store
reference: key.py
starter: starter
data: [data/gp_data.mat]  # generated; give a course's own file with --data

parameters:
  points: 200
  decay: 0.001  # the prior covariance is exp(-decay (i - j)^2)
  noise_variance: 0.1
  largest_jitter: 1e-4
  prior_shape: 2  # the store's Gamma prior
  prior_rate: 1
  counts: [20, 22]

files:
  program: {path: "*", role: program, several: true}
  report: {path: report.pdf, role: document}
  answers: {path: answers.yaml, role: answer_sheet}

languages: [python, matlab]
packages: [pandas, seaborn, scikit-learn]
runs: {largest_array: 2000}  # keep this at ten times `points`

# Delete a reading to stop accepting it.
readings:
  jitter: A small jitter is added to the prior covariance.
  grid-from-zero: The prediction's grid runs from 0, not 1, to the last position.
  noise-included: The variance is that of a new observation, so it includes the noise.
  standard-deviation: The variance is given by its square root.
  predictive-mode: The MAP estimate is the most probable count.

mistakes:
  own-machine-path: The rest of your work was graded as usual.
  noise-std-for-variance: The handout gives the noise's variance. Check for a stray square or square root.
  c-inverted: C holds precisions, and the Woodbury identity needs its inverse.
  precision-left-out: The mean is the new covariance times Λo x. The factor Λo is missing.
  woodbury-sign: The Woodbury identity subtracts its second term. Observations can only lower the variance.
  std-for-variance: What is called the variance is already its square root.
  wrong-kernel: The prior covariance is not the handout's. Check the exponent, and any library's length scale.
  shifted-positions: The positions in the file count from 1, and Python's indices from 0.
  variance-bars: The bars show the variance, not the standard deviation.
  wrong-multiple: The bars should reach one standard deviation either side of the mean.
  prior-left-out: The estimate uses the counts alone. Update the Gamma prior with them.
  bayes-and-map-confused: One estimate is the posterior's mean, and the other its mode.
  pasted: The numbers are typed into the program, not computed from the data file.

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

  - id: gp.proof
    title: The posterior's form is derived
    points: 10
    check: {kind: manual, file: report}
    model_answer: >-
      The product of prior and likelihood has the exponent -(μ'(Λ + Λo)μ - 2μ'Λo x) / 2, up to a constant.
      Completing the square gives the precision Λ + Λo and the mean (Λ + Λo)^-1 Λo x.
  - id: gp.precision
    title: The precision of two observations is described
    points: 6
    check: {kind: manual, file: report, answer: factor_two_observations}
    model_answer: >-
      Λo is zero but for its first two diagonal entries, which are 1 / σ². An unobserved point has infinite
      variance. The expected values show the top left corner.
  - id: gp.woodbury
    title: The precision is decomposed as UCV
    points: 6
    check: {kind: manual, file: report, answer: factor_two_observations}
    model_answer: U is the first two columns of the identity, V = U', and C is the 2 by 2 identity over σ².
  - id: gp.mean
    title: The posterior mean is right
    points: 15
    check:
      kind: array
      answer: mean
      atol: 1e-3
      labels: [mean, means, mu, μ, estimate, prediction, pred, band centre]
      unless: [prior, std, sd, var, variance, sigma, upper, lower]
    partial_credit: &posterior
      noise-std-for-variance: 0.6
      c-inverted: 0.5
      precision-left-out: 0.5
      woodbury-sign: 0.5
      std-for-variance: 0.6
      wrong-kernel: 0.5
      shifted-positions: 0.75
  - id: gp.variance
    title: The posterior variance is right
    points: 15
    check:
      kind: custom
      function: judge_variance_name
      answer: variance
      otherwise:
        kind: array
        answer: spread
        atol: 2e-4
        labels: [var, vars, variance, std, stds, sd, stdev, stddev, deviation, sigma, yerr, band half width]
        unless: [prior, mean, noise]
    partial_credit: *posterior
  - id: gp.plot
    title: The plot shows the mean with one standard deviation either side
    points: 12
    check:
      kind: plot
      answer: error_bars
      shows: ranges
      atol: 2e-3
      least_points: 8
      x_shifts: [0, -1]
      follows: {gp.mean: [], gp.variance: []}
    partial_credit: {variance-bars: 0.5, wrong-multiple: 0.75}
  - id: gp.noisy_positions
    title: Noisy positions are discussed
    points: 7
    check: {kind: manual, file: report}
    model_answer: >-
      Any workable idea: treat the true positions as unknowns and sample or optimise them; average the kernel
      over the position noise; or add the squared slope times the position variance to each point's noise.

  - id: store.bayes_1h
    title: The Bayesian estimate for one hour is right
    points: 6
    answered_in: either
    check: &bayes
      kind: scalar
      answer: bayes_one_hour
      hidden_runs: false
      rtol: 1e-4
      labels:
        - [Bayes, MMSE, predictive mean, expected customers, expected count]
        - [mean + rate, mean + lambda, mean + λ, mean + hour, mean + hours, mean + hr, mean + customers]
      unless:
        - [MAP, mode]
        - &working [MLE, likelihood, alpha, beta, α, β, shape, scale, var, variance, std, sd, probability, interval]
      about:
        - (a)
        - &one [third, 3rd, hour 3, hour three, h 3, next hour, one hour, 1 hour, 1 hours, 1 hr, 1 h]
      not_about:
        - [(b), (c), (d)]
        - &two [fourth, 4th, 3 4, 3 and 4, three and four, hour 4, h 34, both hours, next two, next 2,
                two hour, two hours, 2 hour, 2 hours, 2 hr, 2 hrs, 2 h]
    written: &written
      file: report
      problem: 2
      part: a
      words: [Bayes + third hour, Bayes + hour 3, Bayes + next hour, Bayes + one hour]
      unless: [MAP, fourth, two hour, hours 3]
      ignore: [Gamma, α, β, shape, variance, P, probability]
      units: [customers, customers per hour, arrivals]
    partial_credit: &one_hour {prior-left-out: 0.25}
  - id: store.map_1h
    title: The MAP estimate for one hour is right
    points: 6
    answered_in: either
    check: &map
      kind: scalar
      answer: map_one_hour
      hidden_runs: false
      rtol: 1e-3  # a mode may be found on a grid
      labels: [MAP, mode, most probable, most likely, a posteriori, argmax]
      unless: [Bayes, MMSE, *working]
      about: [(b), *one]
      not_about: [(a), (c), (d), *two]
    written:
      <<: *written
      part: b
      words: [MAP + third hour, MAP + hour 3, MAP + next hour, MAP + one hour]
      unless: [Bayes, fourth, two hour, hours 3]
    partial_credit: *one_hour
  - id: store.bayes_2h
    title: The Bayesian estimate for two hours is right
    points: 6
    answered_in: either
    check:
      <<: *bayes
      answer: bayes_two_hours
      about: [(c), *two]
      not_about: [(a), (b), (d), *one]
      follows: {store.bayes_1h: []}
    written:
      <<: *written
      part: c
      words: [Bayes + fourth, Bayes + two hour period, Bayes + next two hours, Bayes + hours 3]
      unless: [MAP]
    # These have usually cost points above already.
    partial_credit: &two_hours {prior-left-out: 0.75, bayes-and-map-confused: 0.5}
  - id: store.map_2h
    title: The MAP estimate for two hours is right
    points: 6
    answered_in: either
    check:
      <<: *map
      answer: map_two_hours
      about: [(d), *two]
      not_about: [(a), (b), (c), *one]
      follows: {store.map_1h: []}
    written:
      <<: *written
      part: d
      words: [MAP + fourth, MAP + two hour period, MAP + next two hours, MAP + hours 3]
      unless: [Bayes]
    partial_credit: *two_hours

verify:
  solution: solution
  samples: samples
  labels: labels.yaml
