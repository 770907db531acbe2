from numpy import loadtxt, outer
from numpy.linalg import svd, norm
import matplotlib.pyplot as plt

x = loadtxt('sdata.csv', delimiter=',')
b = x.mean(0)
xz = x - b
u, s, vt = svd(xz, full_matrices=False)
e1 = xz - outer(u[:, 0] * s[0], vt[0])
e2 = e1 - outer(u[:, 1] * s[1], vt[1])
print('b  ', b, '\na1 ', vt[0], '\na2 ', vt[1])
print('rank-1 ||E||^2', norm(e1) ** 2, '\nrank-2 ||E||^2', norm(e2) ** 2)

g = plt.figure().add_subplot(projection='3d')
g.scatter(*xz.T, marker='x', alpha=.2)
g.plot(*outer(vt[0], (-8, 8)), 'k')
g.plot(*outer(vt[1], (-2, 2)), 'g')
g = plt.figure().add_subplot(projection='3d')
g.scatter(*x.T, c='r', marker='x')
g.scatter(*(x - e2).T, c='b', marker='.')
plt.show()
