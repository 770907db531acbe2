from pylab import *
from scipy.io import loadmat

S = loadmat('gp_data.mat')
p = S['pos'].astype(int).ravel(); o = matrix(S['observed']).T
I, J = meshgrid(arange(200), arange(200))
Sg = matrix(exp(-0.001*(I-J)**2))
U = matrix(eye(200))[:, p-1]; V = U.T; C = matrix(10*eye(len(p)))
Sn = Sg - Sg*U*(C.I + V*Sg*U).I*V*Sg
mu = Sn*U*C*o
figure(); errorbar(arange(1, 201), mu.A1, sqrt(Sn.diagonal().A1)); plot(p, o.A1, 'r+'); grid(True); show()

a = 2; b = 1; x = array([20, 22])
bayes1 = (a + x.sum())/(b + x.size)
map1 = (a + x.sum() - 1)/(b + x.size)
print('bayes1 =', bayes1); print('map1 =', map1)
print('bayes2 =', 2*bayes1); print('map2 =', 2*map1)
