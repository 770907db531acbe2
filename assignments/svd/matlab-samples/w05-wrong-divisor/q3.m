data = load("face_emotion_data.mat");
truncated = cross_validate(data.X, data.y, @(s) ((1:9)' <= (1:9)) ./ s);
regularized = cross_validate(data.X, data.y, @(s) s ./ (s.^2 + [0, 2.^(-1:4)]));
disp("Truncated SVD error rate: " + truncated)
disp("Ridge error rate: " + regularized)

function rate = cross_validate(X, y, make_filters)
    fold = repelem(1:8, numel(y) / 8)';
    total = 0;
    for v = 1:8
        for t = setdiff(1:8, v)
            train = fold ~= v & fold ~= t;
            [U, S, V] = svd(X(train, :), 0);
            W = V * (make_filters(diag(S)) .* (U' * y(train)));
            wrong = sign(X * W) ~= y;
            [~, k] = min(sum(wrong(fold == v, :)));
            total = total + mean(wrong(fold == t, k));
        end
    end
    rate = total / 64;
end
