# Model-written samples, model-labelled.
c01-flat: {}
c02-local-functions: {}
c03-loops: {}
c04-function-files: {}
c05-notebook: {}
c06-live-script: {}
w01-noise-std-for-variance: {gp.mean: noise-std-for-variance, gp.variance: noise-std-for-variance}
w02-variance-bars: {gp.plot: variance-bars}
w03-wrong-kernel: {gp.mean: wrong-kernel, gp.variance: wrong-kernel}
w04-c-inverted: {gp.mean: c-inverted, gp.variance: c-inverted}
w05-prior-left-out:
  store.bayes_1h: prior-left-out
  store.map_1h: prior-left-out
  store.bayes_2h: prior-left-out
  store.map_2h: prior-left-out
w06-variance-bars: {gp.plot: variance-bars}
