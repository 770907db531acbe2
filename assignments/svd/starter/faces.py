"""Problem 3. Run this beside face_emotion_data.mat."""

import numpy as np
from scipy.io import loadmat

data = loadmat("face_emotion_data.mat")
X, y = data["X"], data["y"].ravel()

# Print the mean error rate of truncated SVD and of ridge regression, each with its name.
