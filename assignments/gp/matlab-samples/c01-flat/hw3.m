clear all; close all; clc
load gp_data.mat
pos = double(pos(:)); observed = observed(:);
n = 200;
noise = 0.1;
t = (1:n)';
Sigma = exp(-0.001 * (t - t').^2);
I = eye(n);
U = I(:, pos);
C = eye(length(pos)) / noise;
V = U';
Sigma_post = Sigma - Sigma * U * ((inv(C) + V * Sigma * U) \ (V * Sigma));
mu = Sigma_post * U * C * observed;
variance = diag(Sigma_post);
figure
errorbar(t, mu, sqrt(variance))
hold on
plot(pos, observed, 'ro')
legend('posterior mean', 'observations')
pause

% The department store
a = 2 + 20 + 22;
b = 1 + 2;
fprintf('Bayesian estimate, third hour: %.4f\n', a / b);
fprintf('MAP estimate, third hour: %.4f\n', (a - 1) / b);
fprintf('Bayesian estimate, third and fourth hours: %.4f\n', 2 * a / b);
fprintf('MAP estimate, third and fourth hours: %.4f\n', 2 * (a - 1) / b);
