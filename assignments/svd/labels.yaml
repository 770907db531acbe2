# Model-written samples, model-labelled.
c01-flat: {}
c02-notebook: {}
c03-two-files: {}
c04-pandas: {}
c05-sklearn: {}
c06-column-points: {}
c07-classes: {}
c08-two-notebooks: {}
c09-matrix-style: {}
c10-vectorised: {}
c11-report-file: {}
c12-seaborn-notebook: {}
c13-cell-script: {}
c14-verbose-folds: {}
w01-not-squared: {q2.errors: not-squared}
w02-not-squared: {q2.errors: not-squared}
w03-mean-not-removed: {q2.mean: mean-not-removed, q2.direction: any, q2.plane: any, q2.errors: mean-not-removed}
w04-mean-not-removed: {q2.mean: any, q2.direction: mean-not-removed, q2.plane: any, q2.errors: mean-not-removed}
w05-one-parameter-for-all-splits: {q3.svd: one-parameter-for-all-splits, q3.ridge: one-parameter-for-all-splits}
w06-one-parameter-for-all-splits: {q3.svd: one-parameter-for-all-splits, q3.ridge: one-parameter-for-all-splits}
w07-validation-error-reported: {q3.svd: validation-error-reported, q3.ridge: validation-error-reported}
w08-validation-error-reported: {q3.svd: validation-error-reported, q3.ridge: validation-error-reported}
w09-wrong-singular-vector: {q2.direction: wrong-singular-vector, q2.plane: wrong-singular-vector}
w10-wrong-singular-vector: {q2.direction: wrong-singular-vector}
w11-test-fold-in-training: {q3.svd: test-fold-in-training, q3.ridge: test-fold-in-training}
w12-best-not-reset: {q3.svd: best-not-reset, q3.ridge: best-not-reset}
