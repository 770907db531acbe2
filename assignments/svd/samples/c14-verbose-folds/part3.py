import numpy
import scipy.io

contents = scipy.io.loadmat("face_emotion_data.mat")
features, labels = contents["X"], contents["y"]

for method, settings in [("rank", list(range(1, 10))), ("lambda", [0, 0.5, 1, 2, 4, 8, 16])]:
    errorRates = []
    for testSet in range(8):
        for tuneSet in range(8):
            if tuneSet == testSet:
                continue
            role = numpy.full(128, "train")
            role[testSet * 16:(testSet + 1) * 16] = "test"
            role[tuneSet * 16:(tuneSet + 1) * 16] = "tune"
            U, sigma, Vt = numpy.linalg.svd(features[role == "train"])
            predictions = {}
            for setting in settings:
                inverse = numpy.zeros((9, 96))
                for k in range(9):
                    if method == "lambda":
                        inverse[k, k] = sigma[k] / (sigma[k] ** 2 + setting)
                    elif k < setting:
                        inverse[k, k] = 1 / sigma[k]
                predictions[setting] = features.dot(Vt.T.dot(inverse).dot(U.T).dot(labels[role == "train"]))
            best = min(settings, key=lambda p: numpy.sum((predictions[p] - labels)[role == "tune"] ** 2))
            rate = numpy.sum((numpy.sign(predictions[best]) != labels)[role == "test"]) / 16
            errorRates.append(rate)
            print("test set", testSet + 1, "tuning set", tuneSet + 1, method, best, "error", rate)
    print("AVERAGE error rate when tuning", method, "=", numpy.mean(errorRates))
