from numpy import *
from numpy.linalg import svd
from scipy.io import loadmat
import pylab

X = matrix(loadtxt('sdata.csv', delimiter=','))
b = mean(X, 0)
Xz = X - b
U, S, V = svd(Xz, 0)
V = V.T
X1 = U[:,0]*S[0]*V[:,0].T + b
X2 = X1 + U[:,1]*S[1]*V[:,1].T
print('b = ', b)
print('a = ', V[:,0].T)
print('plane = ', V[:,0:2])
print('E1 = ', trace((X-X1).T*(X-X1)))
print('E2 = ', trace((X-X2).T*(X-X2)))
h = pylab.figure(1).add_subplot(projection='3d')
h.scatter3D(*Xz.T.A, c='r', s=2)
for k in [0, 1]:
    h.plot3D(*hstack([zeros((3,1)), 4*V[:,k]]).A, linewidth=3)
h = pylab.figure(2).add_subplot(projection='3d')
h.scatter3D(*X.T.A, c='r', s=2)
h.scatter3D(*X2.T.A, c='b', s=2)
pylab.show()

M = loadmat('face_emotion_data.mat')
A = matrix(M['X']); d = matrix(M['y'], dtype=float)
L = [0, .5, 1, 2, 4, 8, 16]
Ea = zeros((8,8)); Eb = zeros((8,8))
for i in range(8):
    for j in delete(arange(8), i):
        I = arange(16) + 16*i; J = arange(16) + 16*j
        T = delete(arange(128), r_[I,J])
        U, S, V = svd(A[T,:], 0); V = V.T
        Wa = hstack([V[:,:r]*diag(1/S[:r])*U[:,:r].T*d[T] for r in range(1,10)])
        Wb = hstack([V*diag(S/(S**2+l))*U.T*d[T] for l in L])
        for W, E in [(Wa,Ea), (Wb,Eb)]:
            e = (abs(sign(A*W) - d)/2).A
            ev = e[I].sum(0)
            E[i,j] = e[J, flatnonzero(ev == ev.min())[-1]].sum()/16
print('avg error a) = ', Ea.sum()/56)
print('avg error b) = ', Eb.sum()/56)
