# Model-written samples, model-labelled.
c01-flat: {}
c02-notebook: {}
c03-sklearn: {}
c04-two-files: {}
c05-sequential: {}
c06-pandas: {}
c07-jitter-precision: {}
c08-predictive-noise: {}
c09-classes: {}
c10-matrix-style: {}
c11-numeric-store: {}
c12-two-notebooks: {}
c13-cli-json: {}
c14-sparse-vlines: {}
w01-noise-std-for-variance: {gp.mean: noise-std-for-variance, gp.variance: noise-std-for-variance}
w02-noise-std-for-variance: {gp.mean: noise-std-for-variance, gp.variance: noise-std-for-variance}
w03-variance-bars: {gp.plot: variance-bars}
w04-variance-bars: {gp.plot: variance-bars}
w05-wrong-kernel: {gp.mean: wrong-kernel, gp.variance: wrong-kernel}
w06-wrong-kernel: {gp.mean: wrong-kernel, gp.variance: wrong-kernel}
w07-c-inverted: {gp.mean: c-inverted, gp.variance: c-inverted}
w08-c-inverted: {gp.mean: c-inverted, gp.variance: c-inverted}
w09-shifted-positions: {gp.mean: shifted-positions, gp.variance: shifted-positions}
w10-shifted-positions: {gp.mean: shifted-positions, gp.variance: shifted-positions}
w11-prior-left-out: &no_prior
  store.bayes_1h: prior-left-out
  store.map_1h: prior-left-out
  store.bayes_2h: prior-left-out
  store.map_2h: prior-left-out
w12-prior-left-out: *no_prior
