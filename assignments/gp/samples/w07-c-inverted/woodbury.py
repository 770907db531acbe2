import numpy as np
from numpy.linalg import inv, multi_dot
import scipy.io
import matplotlib.pyplot as plt

vars_ = scipy.io.loadmat('gp_data.mat')
pos, observed = vars_['pos'].astype(int), vars_['observed']
m = pos.shape[1]
ii, jj = np.mgrid[1:201, 1:201]
Sig = np.exp(-0.001 * (ii - jj)**2)
V = np.zeros((m, 200))
V[range(m), pos[0] - 1] = 1
U = V.T
C = 0.1 * np.eye(m)
SigPost = Sig - multi_dot([Sig, U, inv(inv(C) + multi_dot([V, Sig, U])), V, Sig])
muPost = multi_dot([SigPost, U, C, observed.T])
plt.errorbar(ii[:, 0], muPost[:, 0], np.sqrt(np.diag(SigPost)))
plt.plot(pos[0], observed[0], 'o')
plt.show()

print('--- store ---')
print('Bayesian 1 hr :', (2 + 42) / 3)
print('MAP 1 hr      :', (2 + 42 - 1) / 3)
print('Bayesian 2 hr :', 2 * (2 + 42) / 3)
print('MAP 2 hr      :', 2 * (2 + 42 - 1) / 3)
