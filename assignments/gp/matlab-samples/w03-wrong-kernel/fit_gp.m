function result = fit_gp(pos, y)
[I, J] = meshgrid(1:200);
K = exp(-(I - J).^2 / 2000);
L = chol(K(pos, pos) + 0.1 * eye(numel(pos)), 'lower');
A = L \ K(pos, :);
result.prior = K;
result.mean = A' * (L \ y);
result.variance = diag(K) - ...
    sum(A.^2, 1)';
