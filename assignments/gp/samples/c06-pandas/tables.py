import numpy as np
import pandas as pd
import seaborn as sns
import matplotlib.pyplot as plt
from scipy.io import loadmat

raw = loadmat('gp_data.mat')
obs = pd.Series(raw['observed'].ravel(), index=raw['pos'].ravel().astype(int))
ix = np.arange(1, 201)
K = pd.DataFrame(np.exp(-.001 * (ix[None] - ix[:, None])**2), index=ix, columns=ix)
Ks = K[obs.index].values
H = Ks.dot(np.linalg.inv(K.loc[obs.index, obs.index].values + np.diag([.1] * len(obs))))
fit = pd.DataFrame({'position': ix, 'mean': H.dot(obs.values), 'variance': 1 - (H * Ks).sum(axis=1)})
fit['std'] = fit['variance'] ** .5
fit.to_csv('posterior.csv', index=False)
print(fit)
ax = sns.lineplot(fit, x='position', y='mean')
ax.fill_between(fit.position, fit['mean'] - fit['std'], fit['mean'] + fit['std'], alpha=.25)
sns.scatterplot(x=obs.index, y=obs.values, color='black')
plt.savefig('posterior.png')

counts = pd.Series([20, 22])
a, b = 2 + counts.sum(), 1 + counts.size
per_hour = pd.Series({'Bayesian': a / b, 'MAP': (a - 1) / b})
print(pd.DataFrame({'one hour': per_hour, 'two hours': 2 * per_hour}))
