# Model-written samples, model-labelled.
c01-flat: {}
c02-local-functions: {}
c03-function-files: {}
c04-driver: {}
c05-notebook: {}
c06-live-script: {}
w01-not-squared: {q2.errors: not-squared}
w02-mean-for-sum: {q2.errors: mean-for-sum}
w03-validation-error-reported: {q3.svd: validation-error-reported, q3.ridge: validation-error-reported}
w04-test-fold-in-training: {q3.svd: test-fold-in-training, q3.ridge: test-fold-in-training}
w05-wrong-divisor: {q3.svd: wrong-divisor, q3.ridge: wrong-divisor}
w06-worst-parameter-chosen: {q3.svd: worst-parameter-chosen, q3.ridge: worst-parameter-chosen}
