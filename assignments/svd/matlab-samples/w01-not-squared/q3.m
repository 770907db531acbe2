load face_emotion_data.mat
folds = reshape(1:size(X, 1), [], 8);
lambdas = [0 0.5 1 2 4 8 16];
svd_errors = []; ridge_errors = [];
for i = 1:8
    for j = 1:8
        if i == j, continue, end
        val = folds(:, i); test = folds(:, j);
        train = setdiff(1:size(X, 1), [val; test]);
        [U, S, V] = svd(X(train, :), 'econ');
        s = diag(S);
        best = inf;
        for r = 1:9
            w = V(:, 1:r) * ((U(:, 1:r)' * y(train)) ./ s(1:r));
            e = mean(sign(X(val, :) * w) ~= y(val));
            if e < best
                best = e; w_best = w;
            end
        end
        svd_errors(end+1) = mean(sign(X(test, :) * w_best) ~= y(test));
        best = inf;
        for lambda = lambdas
            w = V * (s ./ (s.^2 + lambda) .* (U' * y(train)));
            e = mean(sign(X(val, :) * w) ~= y(val));
            if e < best
                best = e; w_best = w;
            end
        end
        ridge_errors(end+1) = mean(sign(X(test, :) * w_best) ~= y(test));
    end
end
fprintf('Truncated SVD error rate: %.4f\n', mean(svd_errors));
fprintf('Ridge error rate: %.4f\n', mean(ridge_errors));
