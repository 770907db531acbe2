import numpy as np
import matplotlib.pyplot as plt

t = np.linspace(0, 1, 1000)
signal = 0.5 + 0.4*t - 0.3*t*t + 0.2*t*t*t
noise = np.random.normal(0, 0.1, 1000)
y = signal + noise

trainErr = []
testErr = []
plt.plot(t[700:], signal[700:])
for d in [3, 5, 7, 9]:
    X = np.ones((1000, d + 1))
    for j in range(1, d + 1):
        X[:, j] = X[:, j - 1] * t
    XtX = np.matmul(X[:700].T, X[:700])
    print("Degree", d)
    print("condition number:", np.linalg.cond(XtX))
    w = np.linalg.solve(XtX, np.matmul(X[:700].T, y[:700]))
    trainErr.append(sum((y[:700] - X[:700].dot(w))**2) / 700)
    testErr.append(sum((y[700:] - X[700:].dot(w))**2) / 300)
    print("Train MSE:", trainErr[-1])
    print("Test MSE:", testErr[-1])
    plt.plot(t[700:], X[700:].dot(w))
plt.show()
plt.plot([3, 5, 7, 9], trainErr, [3, 5, 7, 9], testErr)
plt.show()

# part b
for alpha in [0.1, 1.0, 10.0]:
    w = np.linalg.solve(XtX + alpha*np.eye(6), np.matmul(X[:700].T, y[:700]))
np.savetxt("coeff.txt", w)
