# Model-written samples, model-labelled.
c01-flat: {}
c02-functions: {}
c03-class-cholesky: {}
c04-dataclass-lu: {}
c05-helper-module: {}
c06-lambdas: {}
c07-pure-python: {}
c08-notebook-basic: {}
c09-notebook-pandas: {}
c10-notebook-pylab: {}
c11-notebook-seaborn: {}
c12-notebook-columns: {}
c13-np-matrix: {}
c14-sklearn-split: {}
c15-back-substitution: {}
c16-logging-eigenvalues: {}
c17-silent-plots: {}
c18-pinv-bars: {}
c19-extra-sweeps: {}
c20-redraw-part-b: {}
c21-cross-check: {}
c22-argparse-rank: {}
c23-dataframes: {}
c24-triangular-solves: {}
c25-batched: {}
c26-beginner-loops: {}
c27-qr-of-gram: {}
c28-seaborn-long: {}
c29-moments: {}
c30-experiment-object: {}
c31-three-modules: {}
c32-row-vectors: {}
w01-wrong-signal: {q3.data: wrong-signal}
w02-wrong-signal: {q3.data: wrong-signal}
w03-wrong-noise: {q3.data: wrong-noise}
w04-wrong-noise: {q3.data: wrong-noise}
w05-wrong-split: {q3.fit: wrong-split}
w06-wrong-split: {q3.fit: wrong-split}
w07-fit-on-all-points: {q3.fit: fit-on-all-points}
w08-fit-on-all-points: {q3.fit: fit-on-all-points}
w09-degree-off-by-one: {q3.fit: degree-off-by-one, q3.ridge: degree-off-by-one}
w10-degree-off-by-one: {q3.fit: degree-off-by-one, q3.ridge: degree-off-by-one}
w11-rmse: {q3.mse: rmse, q3.ridge: rmse}
w12-rmse: {q3.mse: rmse, q3.ridge: rmse}
w13-sum-of-squares: {q3.mse: sum-of-squares, q3.ridge: sum-of-squares}
w14-sum-of-squares: {q3.mse: sum-of-squares, q3.ridge: sum-of-squares}
w15-test-on-training-data: {q3.mse: test-on-training-data, q3.ridge: test-on-training-data, q3.coeff: any}
w16-test-on-training-data: {q3.mse: test-on-training-data, q3.ridge: test-on-training-data, q3.coeff: any, q3.plots: any}
w17-alpha-missing: {q3.ridge: alpha-missing}
w18-alpha-missing: {q3.ridge: alpha-missing, q3.conditioning: any}
w19-alpha-misplaced: {q3.ridge: alpha-misplaced, q3.conditioning: any}
w20-alpha-misplaced: {q3.ridge: alpha-misplaced}
w21-alpha-rescaled: {q3.ridge: alpha-rescaled, q3.conditioning: any}
w22-alpha-rescaled: {q3.ridge: alpha-rescaled, q3.conditioning: any}
w23-best-by-training-mse: {q3.coeff: best-by-training-mse}
w24-best-by-training-mse: {q3.coeff: best-by-training-mse}
w25-last-model-saved: {q3.coeff: last-model-saved}
w26-last-model-saved: {q3.coeff: last-model-saved}
w27-descending-order: {q3.coeff: descending-order}
w28-descending-order: {q3.coeff: descending-order}
w29-pasted: {q3.coeff: pasted}
w30-pasted: {q3.coeff: pasted}
w31-library-fit: {q3.method: library-fit}
w32-library-fit: {q3.method: library-fit}
w33-wrong-sampling: {q3.data: wrong-sampling}
w34-wrong-sampling: {q3.data: wrong-sampling}
