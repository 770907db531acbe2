import random
import numpy as np
import matplotlib.pyplot as plt

times = []
signal = []
measured = []
for i in range(1000):
    t = i / 999
    value = 0.5 + 0.4*t - 0.3*t*t + 0.2*t*t*t
    times.append(t)
    signal.append(value)
    measured.append(value + random.normalvariate(0, 0.1))

def doFit(degree, alpha):
    X = np.zeros((1000, degree + 1))
    for i in range(1000):
        for j in range(degree + 1):
            X[i][j] = times[i] ** j
    XT = np.transpose(X[0:700])
    XTX = np.dot(XT, X[0:700])
    for j in range(degree + 1):
        XTX[j][j] = XTX[j][j] + alpha
    w = np.linalg.solve(XTX, np.dot(XT, measured[0:700]))
    guess = np.dot(X, w)
    trainError = 0
    testError = 0
    for i in range(1000):
        if i < 700:
            trainError += (guess[i] - measured[i]) ** 2 / 700
        else:
            testError += (guess[i] - measured[i]) ** 2 / 300
    print("degree " + str(degree) + " alpha " + str(alpha) + " condition number " + str(np.linalg.cond(XTX)))
    print("  train MSE " + str(round(trainError, 4)) + " test MSE " + str(round(testError, 4)))
    return w, guess, trainError, testError

w3, g3, a3, b3 = doFit(3, 0)
w5, g5, a5, b5 = doFit(5, 0)
w7, g7, a7, b7 = doFit(7, 0)
w9, g9, a9, b9 = doFit(9, 0)
for curve in [signal, g3, g5, g7, g9]:
    plt.plot(times[700:], curve[700:])
plt.legend(["true", "3", "5", "7", "9"])
plt.figure()
plt.semilogy([3, 5, 7, 9], [a3, a5, a7, a9])
plt.semilogy([3, 5, 7, 9], [b3, b5, b7, b9])
plt.legend(["train", "test"])

wS, gS, aS, bS = doFit(5, 0.1)
wM, gM, aM, bM = doFit(5, 1.0)
wL, gL, aL, bL = doFit(5, 10.0)
plt.figure()
plt.plot([0.1, 1, 10], [aS, aM, aL])
plt.plot([0.1, 1, 10], [bS, bM, bL])
plt.legend(["train", "test"])
plt.show()
if bS <= bM and bS <= bL:
    np.savetxt("coeff.txt", wS)
elif bM <= bL:
    np.savetxt("coeff.txt", wM)
else:
    np.savetxt("coeff.txt", wL)
